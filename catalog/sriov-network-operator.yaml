git: https://github.com/k8snetworkplumbingwg/sriov-network-operator
tags: v*
paths: [config/crd/bases]
groups: [sriovnetwork.openshift.io]
