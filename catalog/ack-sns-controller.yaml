git: https://github.com/aws-controllers-k8s/sns-controller
tags: v*
paths: [config/crd/bases]
groups: [sns.services.k8s.aws]
