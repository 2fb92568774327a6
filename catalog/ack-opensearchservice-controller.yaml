git: https://github.com/aws-controllers-k8s/opensearchservice-controller
tags: v*
paths: [config/crd/bases]
groups: [opensearchservice.services.k8s.aws]
