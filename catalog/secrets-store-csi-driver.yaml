git: https://github.com/kubernetes-sigs/secrets-store-csi-driver
tags: v*
paths: [charts/secrets-store-csi-driver/crds]
groups: [secrets-store.csi.x-k8s.io]
