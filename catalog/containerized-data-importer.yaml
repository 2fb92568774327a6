# The operator creates the CRDs at run time, so the kinds come from the spec.
git: https://github.com/kubevirt/containerized-data-importer
tags: v*
paths: [api/openapi-spec/swagger.json]
groups: [cdi.kubevirt.io, upload.cdi.kubevirt.io]
