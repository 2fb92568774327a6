git: https://github.com/aws-controllers-k8s/acmpca-controller
tags: v*
paths: [config/crd/bases]
groups: [acmpca.services.k8s.aws]
