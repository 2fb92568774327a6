git: https://github.com/aws-controllers-k8s/pipes-controller
tags: v*
paths: [config/crd/bases]
groups: [pipes.services.k8s.aws]
