git: https://github.com/aws-controllers-k8s/secretsmanager-controller
tags: v*
paths: [config/crd/bases]
groups: [secretsmanager.services.k8s.aws]
