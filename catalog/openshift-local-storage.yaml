git: https://github.com/openshift/local-storage-operator
branches: release-*
paths: [config/manifests/stable]
groups: [local.storage.openshift.io]
