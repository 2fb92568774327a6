git: https://github.com/kubernetes-sigs/cluster-api-operator
tags: v*
paths: [config/crd/bases]
groups: [operator.cluster.x-k8s.io]
