git: https://github.com/k3s-io/helm-controller
tags: v*
paths: [pkg/crds/yaml/generated]
groups: [helm.cattle.io]
unproven: only two minors have CRD files, from v0.16.12 on
