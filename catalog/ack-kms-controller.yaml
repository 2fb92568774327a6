git: https://github.com/aws-controllers-k8s/kms-controller
tags: v*
paths: [config/crd/bases]
groups: [kms.services.k8s.aws]
