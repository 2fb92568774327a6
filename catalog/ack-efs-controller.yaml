git: https://github.com/aws-controllers-k8s/efs-controller
tags: v*
paths: [config/crd/bases]
groups: [efs.services.k8s.aws]
