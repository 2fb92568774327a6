git: https://github.com/cilium/tetragon
tags: v*
paths: [pkg/k8s/apis/cilium.io/client/crds]
groups: [cilium.io]
