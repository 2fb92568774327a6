# Rancher creates its other CRDs at run time.
git: https://github.com/rancher/rancher
tags: v*
paths: [pkg/crds/yaml/generated]
groups:
  - auditlog.cattle.io
  - catalog.cattle.io
  - management.cattle.io
  - operation.cattle.io
  - plan.cattle.io
  - provisioning.cattle.io
  - rke.cattle.io
  - scc.cattle.io
  - telemetry.cattle.io
