git: https://github.com/aws-controllers-k8s/route53-controller
tags: v*
paths: [config/crd/bases]
groups: [route53.services.k8s.aws]
