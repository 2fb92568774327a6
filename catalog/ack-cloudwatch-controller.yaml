git: https://github.com/aws-controllers-k8s/cloudwatch-controller
tags: v*
paths: [config/crd/bases]
groups: [cloudwatch.services.k8s.aws]
