git: https://github.com/aws-controllers-k8s/lambda-controller
tags: v*
paths: [config/crd/bases]
groups: [lambda.services.k8s.aws]
