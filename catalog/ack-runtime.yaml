git: https://github.com/aws-controllers-k8s/runtime
tags: v*
paths: [config/crd/bases]
groups: [services.k8s.aws]
