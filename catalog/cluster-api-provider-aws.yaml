git: https://github.com/kubernetes-sigs/cluster-api-provider-aws
tags: v*
paths: [config/crd/bases]
groups: [bootstrap.cluster.x-k8s.io, controlplane.cluster.x-k8s.io, infrastructure.cluster.x-k8s.io]
