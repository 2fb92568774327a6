git: https://github.com/aws-controllers-k8s/rds-controller
tags: v*
paths: [config/crd/bases]
groups: [rds.services.k8s.aws]
