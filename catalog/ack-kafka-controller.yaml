git: https://github.com/aws-controllers-k8s/kafka-controller
tags: v*
paths: [config/crd/bases]
groups: [kafka.services.k8s.aws]
