git: https://github.com/aws-controllers-k8s/sagemaker-controller
tags: v*
paths: [config/crd/bases]
groups: [sagemaker.services.k8s.aws]
