# Upstream: pkg/apis/storagemigration/validation/validation.go: ValidateStorageVersionMigrationUpdate
version: 1
topic: storage-version-migration
kind: storagemigration.k8s.io/*/StorageVersionMigration
sample:
  apiVersion: storagemigration.k8s.io/v1alpha1
  kind: StorageVersionMigration
  metadata: {name: secrets}
  spec: {resource: {version: v1, resource: secrets}}
fields:
  spec.resource: {immutable: true, reject: [{version: v1, resource: configmaps}]}
