git: https://github.com/k8snetworkplumbingwg/multus-cni
tags: v*
paths: [deployments/multus-daemonset.yml]
groups: [k8s.cni.cncf.io]
