git: https://github.com/kubevirt/hyperconverged-cluster-operator
tags: v*
paths:
  - deploy/crds/hco*.crd.yaml
  - deploy/crds/hostpath-provisioner*.crd.yaml
  - deploy/crds/cluster-network-addons*.crd.yaml
groups: [hco.kubevirt.io, hostpathprovisioner.kubevirt.io, networkaddonsoperator.network.kubevirt.io]
