git: https://github.com/aws-controllers-k8s/emrcontainers-controller
tags: v*
paths: [config/crd/bases]
groups: [emrcontainers.services.k8s.aws]
