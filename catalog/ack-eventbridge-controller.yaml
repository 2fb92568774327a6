git: https://github.com/aws-controllers-k8s/eventbridge-controller
tags: v*
paths: [config/crd/bases]
groups: [eventbridge.services.k8s.aws]
