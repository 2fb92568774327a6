git: https://github.com/ComplianceAsCode/compliance-operator
tags: v*
paths: [bundle/manifests/compliance.openshift.io_*.yaml]
groups: [compliance.openshift.io]
