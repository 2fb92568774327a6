git: https://github.com/aws-controllers-k8s/eks-controller
tags: v*
paths: [config/crd/bases]
groups: [eks.services.k8s.aws]
