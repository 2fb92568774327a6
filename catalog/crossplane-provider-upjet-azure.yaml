git: https://github.com/crossplane-contrib/provider-upjet-azure
tags: v*
paths: [package/crds]
groups: [azure.upbound.io, "*.azure.upbound.io", azure.m.upbound.io, "*.azure.m.upbound.io"]
