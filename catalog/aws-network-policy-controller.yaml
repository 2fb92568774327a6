git: https://github.com/aws/amazon-network-policy-controller-k8s
tags: v*
paths: [config/crd/bases]
groups: [networking.k8s.aws]
