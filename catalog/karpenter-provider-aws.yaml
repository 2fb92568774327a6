git: https://github.com/aws/karpenter-provider-aws
tags: v*
paths: [pkg/apis/crds/karpenter.k8s.aws_*.yaml]
groups: [karpenter.k8s.aws]
