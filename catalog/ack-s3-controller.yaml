git: https://github.com/aws-controllers-k8s/s3-controller
tags: v*
paths: [config/crd/bases]
groups: [s3.services.k8s.aws]
