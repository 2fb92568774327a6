git: https://github.com/aws-controllers-k8s/memorydb-controller
tags: v*
paths: [config/crd/bases]
groups: [memorydb.services.k8s.aws]
