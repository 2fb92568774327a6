# Upstream: pkg/apis/storagemigration/validation/validation.go: ValidateStorageVersionMigration
# The kind is served only with the StorageVersionMigrator feature gate on.
version: 1
topic: storage-version-migration
kind: storagemigration.k8s.io/*/StorageVersionMigration
sample:
  apiVersion: storagemigration.k8s.io/v1alpha1
  kind: StorageVersionMigration
  metadata: {name: secrets}
  spec: {resource: {version: v1, resource: secrets}}
fields:
  spec.resource.resource: {required: true}
---
kind: storagemigration.k8s.io/v1alpha1/StorageVersionMigration
fields:
  spec.resource.version: {required: true}
