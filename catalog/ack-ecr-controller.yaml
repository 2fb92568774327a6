git: https://github.com/aws-controllers-k8s/ecr-controller
tags: v*
paths: [config/crd/bases]
groups: [ecr.services.k8s.aws]
