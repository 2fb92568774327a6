git: https://github.com/aws-controllers-k8s/acm-controller
tags: v*
paths: [config/crd/bases]
groups: [acm.services.k8s.aws]
