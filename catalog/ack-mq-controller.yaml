git: https://github.com/aws-controllers-k8s/mq-controller
tags: v*
paths: [config/crd/bases]
groups: [mq.services.k8s.aws]
