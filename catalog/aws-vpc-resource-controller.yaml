git: https://github.com/aws/amazon-vpc-resource-controller-k8s
tags: v*
paths: [config/crd/bases]
groups: [vpcresources.k8s.aws]
