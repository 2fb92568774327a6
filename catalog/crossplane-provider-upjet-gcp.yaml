git: https://github.com/crossplane-contrib/provider-upjet-gcp
tags: v*
paths: [package/crds]
groups: [gcp.upbound.io, "*.gcp.upbound.io", gcp.m.upbound.io, "*.gcp.m.upbound.io"]
