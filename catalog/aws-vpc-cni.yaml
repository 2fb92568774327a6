git: https://github.com/aws/amazon-vpc-cni-k8s
tags: v*
paths: [charts/aws-vpc-cni/crds]
groups: [crd.k8s.amazonaws.com]
