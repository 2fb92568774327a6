git: https://github.com/kubernetes-sigs/kueue
tags: v*
paths: [config/components/crd/bases]
groups: [kueue.x-k8s.io]
