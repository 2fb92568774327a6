git: https://github.com/aws-controllers-k8s/ram-controller
tags: v*
paths: [config/crd/bases]
groups: [ram.services.k8s.aws]
