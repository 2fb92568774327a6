git: https://github.com/ray-project/kuberay
tags: v*
paths: [ray-operator/config/crd/bases]
groups: [ray.io]
