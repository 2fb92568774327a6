git: https://github.com/aws-controllers-k8s/applicationautoscaling-controller
tags: v*
paths: [config/crd/bases]
groups: [applicationautoscaling.services.k8s.aws]
