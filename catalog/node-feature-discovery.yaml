git: https://github.com/kubernetes-sigs/node-feature-discovery
tags: v*
paths: [deployment/base/nfd-crds]
groups: [nfd.k8s-sigs.io]
