git: https://github.com/kubernetes-sigs/lws
tags: v*
paths: [config/crd/bases]
groups: [disaggregatedset.x-k8s.io, leaderworkerset.x-k8s.io]
