git: https://github.com/aws-controllers-k8s/organizations-controller
tags: v*
paths: [config/crd/bases]
groups: [organizations.services.k8s.aws]
