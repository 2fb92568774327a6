git: https://github.com/aws-controllers-k8s/sqs-controller
tags: v*
paths: [config/crd/bases]
groups: [sqs.services.k8s.aws]
