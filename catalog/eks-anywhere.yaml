git: https://github.com/aws/eks-anywhere
tags: v*
paths: [config/crd/bases]
groups: [anywhere.eks.amazonaws.com]
