git: https://github.com/aws-controllers-k8s/cloudtrail-controller
tags: v*
paths: [config/crd/bases]
groups: [cloudtrail.services.k8s.aws]
