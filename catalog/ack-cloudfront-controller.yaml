git: https://github.com/aws-controllers-k8s/cloudfront-controller
tags: v*
paths: [config/crd/bases]
groups: [cloudfront.services.k8s.aws]
