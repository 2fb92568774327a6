# Releases before 0.16.12 have no CRD files.
git: https://github.com/k3s-io/helm-controller
tags: v*
paths: [pkg/crds/yaml/generated]
groups: [helm.cattle.io]
