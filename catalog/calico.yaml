git: https://github.com/projectcalico/calico
tags: v*
paths: [manifests/operator-crds.yaml, api/config/crd]
groups: [crd.projectcalico.org, operator.tigera.io, projectcalico.org]
