git: https://github.com/kubernetes-sigs/kro
tags: v*
paths: [helm/crds]
groups: [internal.kro.run, kro.run]
