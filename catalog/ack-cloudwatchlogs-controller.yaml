git: https://github.com/aws-controllers-k8s/cloudwatchlogs-controller
tags: v*
paths: [config/crd/bases]
groups: [cloudwatchlogs.services.k8s.aws]
