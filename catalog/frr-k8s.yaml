git: https://github.com/metallb/frr-k8s
tags: v*
paths: [config/crd/bases]
groups: [frrk8s.metallb.io]
