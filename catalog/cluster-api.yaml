git: https://github.com/kubernetes-sigs/cluster-api
tags: v*
paths:
  - core/config/crd/bases
  - config/crd/bases
  - bootstrap/kubeadm/config/crd/bases
  - controlplane/kubeadm/config/crd/bases
groups:
  - addons.cluster.x-k8s.io
  - bootstrap.cluster.x-k8s.io
  - cluster.x-k8s.io
  - controlplane.cluster.x-k8s.io
  - ipam.cluster.x-k8s.io
  - runtime.cluster.x-k8s.io
