git: https://github.com/openshift/cluster-logging-operator
branches: release-*
paths: [bundle/manifests/*.openshift.io_*.yaml]
groups: [logging.openshift.io, observability.openshift.io]
