git: https://github.com/crossplane-contrib/provider-argocd
tags: v*
paths: [package/crds]
groups: [argocd.crossplane.io, "*.argocd.crossplane.io"]
