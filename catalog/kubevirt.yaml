# The operator creates all CRDs but its own at run time, so the other kinds come from the spec.
git: https://github.com/kubevirt/kubevirt
tags: v*
paths: [manifests/generated/kv-resource.yaml, api/openapi-spec/swagger.json]
groups:
  - backup.kubevirt.io
  - clone.kubevirt.io
  - export.kubevirt.io
  - instancetype.kubevirt.io
  - kubevirt.io
  - migrations.kubevirt.io
  - pool.kubevirt.io
  - snapshot.kubevirt.io
