# Upstream: pkg/apis/storagemigration/validation/validation.go: ValidateStorageVersionMigration
version: 1
topic: storage-version-migration
kind: storagemigration.k8s.io/*/StorageVersionMigration
since: "1.35"
sample:
  apiVersion: storagemigration.k8s.io/v1beta1
  kind: StorageVersionMigration
  metadata: {name: secrets}
  spec: {resource: {resource: secrets}}
fields:
  spec: {pointer: false}
  spec.resource: {pointer: false}
  spec.resource.resource: {id: storage-version-migration/resource-name, format: dns-1035-label}
  spec.resource.group: {format: dns-subdomain}
