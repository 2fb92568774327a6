git: https://github.com/openshift/cluster-autoscaler-operator
branches: release-*
paths: [install/*autoscaler.crd.yaml]
groups: [autoscaling.openshift.io]
