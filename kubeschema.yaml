# What .github/workflows/publish.yml publishes. docs/publishing.md explains every key.
out: out
releases: [">=1.28"]
catalog: all
# The clouds' generated kinds would take a quarter of what Pages holds.
groupsWithoutPages: ["*.upbound.io", "*.cnrm.cloud.google.com"]
