git: https://github.com/kubernetes-sigs/external-dns
tags: v*
paths:
  - config/crd/standard
  - charts/external-dns/crds
  - docs/contributing/crd-source/crd-manifest.yaml
groups: [externaldns.k8s.io]
