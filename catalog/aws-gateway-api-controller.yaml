git: https://github.com/aws/aws-application-networking-k8s
tags: v*
paths: [helm/crds/application-networking.k8s.aws_*.yaml]
groups: [application-networking.k8s.aws]
