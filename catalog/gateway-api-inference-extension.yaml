git: https://github.com/kubernetes-sigs/gateway-api-inference-extension
tags: v*
paths: [config/crd/bases]
groups: [inference.networking.k8s.io, inference.networking.x-k8s.io]
