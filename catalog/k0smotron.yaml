git: https://github.com/k0sproject/k0smotron
tags: v*
paths: [config/standalone/crd/bases, config/clusterapi/*/crd/bases]
groups:
  - bootstrap.cluster.x-k8s.io
  - controlplane.cluster.x-k8s.io
  - infrastructure.cluster.x-k8s.io
  - k0smotron.io
