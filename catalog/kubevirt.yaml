# Only the KubeVirt kind: the operator creates VirtualMachine and the other CRDs at run time.
git: https://github.com/kubevirt/kubevirt
tags: v*
paths: [manifests/generated/kv-resource.yaml]
groups: [kubevirt.io]
