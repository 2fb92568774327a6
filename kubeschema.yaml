# What .github/workflows/publish.yml publishes. docs/publishing.md explains every key.
# The flavours are the default two. `unrendered` would more than double the size of the custom kinds, which Pages cannot hold.
out: out
releases: [">=1.28"]
catalog: all
# The clouds' generated kinds are most of the catalog, and Pages holds only 1 GB.
groupsWithoutPages: ["*.upbound.io", "*.cnrm.cloud.google.com"]
