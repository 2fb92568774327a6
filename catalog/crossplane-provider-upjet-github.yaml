git: https://github.com/crossplane-contrib/provider-upjet-github
tags: v*
paths: [package/crds]
groups: [github.upbound.io, "*.github.upbound.io", github.m.upbound.io, "*.github.m.upbound.io"]
