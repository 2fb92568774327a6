git: https://github.com/aws-controllers-k8s/prometheusservice-controller
tags: v*
paths: [config/crd/bases]
groups: [prometheusservice.services.k8s.aws]
