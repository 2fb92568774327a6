git: https://github.com/crossplane-contrib/provider-helm
tags: v*
paths: [package/crds]
groups: [helm.crossplane.io, helm.m.crossplane.io]
