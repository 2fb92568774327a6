git: https://github.com/crossplane-contrib/provider-kubernetes
tags: v*
paths: [package/crds]
groups: [kubernetes.crossplane.io, kubernetes.m.crossplane.io]
