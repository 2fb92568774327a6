git: https://github.com/aws-controllers-k8s/sfn-controller
tags: v*
paths: [config/crd/bases]
groups: [sfn.services.k8s.aws]
