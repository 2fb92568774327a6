git: https://github.com/aws-controllers-k8s/iam-controller
tags: v*
paths: [config/crd/bases]
groups: [iam.services.k8s.aws]
