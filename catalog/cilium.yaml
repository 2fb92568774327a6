git: https://github.com/cilium/cilium
tags: v*
paths: [pkg/k8s/apis/cilium.io/client/crds]
groups: [cilium.io]
unproven: the repository is too large to copy; its paths were read from an index of its files
