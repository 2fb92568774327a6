git: https://github.com/openshift/cloud-credential-operator
branches: release-*
paths: [manifests/*_crd.yaml]
groups: [cloudcredential.openshift.io]
