# The add-ons' CRDs are in two folders, and the newer wins.
git: https://github.com/open-cluster-management-io/api
tags: v*
paths: [addon/v1beta1/*.crd.yaml, "{addon,cluster,operator,work}/*/*.crd.yaml"]
groups:
  - addon.open-cluster-management.io
  - cluster.open-cluster-management.io
  - operator.open-cluster-management.io
  - work.open-cluster-management.io
