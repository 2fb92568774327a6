git: https://github.com/aws-controllers-k8s/dynamodb-controller
tags: v*
paths: [config/crd/bases]
groups: [dynamodb.services.k8s.aws]
