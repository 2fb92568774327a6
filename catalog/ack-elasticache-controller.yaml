git: https://github.com/aws-controllers-k8s/elasticache-controller
tags: v*
paths: [config/crd/bases]
groups: [elasticache.services.k8s.aws]
