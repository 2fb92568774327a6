git: https://github.com/aws-controllers-k8s/ec2-controller
tags: v*
paths: [config/crd/bases]
groups: [ec2.services.k8s.aws]
