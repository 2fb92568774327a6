git: https://github.com/openshift/oadp-operator
branches: oadp-*
paths: [bundle/manifests/oadp.openshift.io_*.yaml]
groups: [oadp.openshift.io]
unproven: checked only against a copy that ends at 1.5
