git: https://github.com/crossplane-contrib/provider-upjet-azuread
tags: v*
paths: [package/crds]
groups: [azuread.upbound.io, "*.azuread.upbound.io", azuread.m.upbound.io, "*.azuread.m.upbound.io"]
