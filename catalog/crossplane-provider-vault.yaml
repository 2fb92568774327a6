git: https://github.com/upbound/provider-vault
tags: v*
paths: [package/crds]
groups: [vault.upbound.io, "*.vault.upbound.io", vault.m.upbound.io, "*.vault.m.upbound.io"]
