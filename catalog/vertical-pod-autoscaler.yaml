git: https://github.com/kubernetes/autoscaler
tags: vertical-pod-autoscaler-*
paths: [vertical-pod-autoscaler/deploy/vpa-v1-crd-gen.yaml]
groups: [autoscaling.k8s.io]
