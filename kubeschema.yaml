# What .github/workflows/publish.yml publishes. docs/publishing.md explains every key.
out: out
releases: [">=1.28"]
catalog: all
# The clouds' generated kinds are most of the catalog, and Pages holds only 1 GB.
groupsWithoutPages: ["*.upbound.io", "*.cnrm.cloud.google.com"]
