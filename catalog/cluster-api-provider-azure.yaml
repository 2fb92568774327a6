git: https://github.com/kubernetes-sigs/cluster-api-provider-azure
tags: v*
paths: [config/crd/bases]
groups: [infrastructure.cluster.x-k8s.io]
