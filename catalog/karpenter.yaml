git: https://github.com/kubernetes-sigs/karpenter
tags: v*
paths: [pkg/apis/crds/karpenter.sh_*.yaml]
groups: [karpenter.sh]
