git: https://github.com/kubernetes-sigs/cluster-api-provider-vsphere
tags: v*
paths: [config/default/crd/bases, config/supervisor/crd/bases]
groups: [infrastructure.cluster.x-k8s.io, vmware.infrastructure.cluster.x-k8s.io]
