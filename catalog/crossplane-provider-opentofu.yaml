git: https://github.com/upbound/provider-opentofu
tags: v*
paths: [package/crds]
groups: [opentofu.upbound.io, opentofu.m.upbound.io]
