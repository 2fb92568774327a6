git: https://github.com/openshift/cluster-node-tuning-operator
branches: release-*
paths: [manifests/*.crd.yaml]
groups: [performance.openshift.io, tuned.openshift.io]
