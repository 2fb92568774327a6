git: https://github.com/aws-controllers-k8s/kinesis-controller
tags: v*
paths: [config/crd/bases]
groups: [kinesis.services.k8s.aws]
