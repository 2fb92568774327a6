# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta/validation.go:
#   validateEmbeddedResource
# A resource embedded in a custom resource needs no name, and nothing in its metadata is overwritten.
version: 1
topic: embedded
kind: "@embedded"
path: metadata
use: [object-meta]
fields:
  name: {id: embedded/name, format: path-segment}
  generateName: {id: embedded/generate-name, format: path-segment-prefix}
  namespace: {id: embedded/namespace, format: dns-label}
  generation: {id: embedded/generation, minimum: 0}
  managedFields[].operation: {id: embedded/managed-operation, required: true, enum: [Apply, Update]}
  managedFields[].fieldsType: {id: embedded/managed-fields-type, enum: [FieldsV1]}
  managedFields[].manager:
    id: embedded/manager
    maxLength: 128
    format: printable
    inexpressible: counts characters where the server counts bytes
  managedFields[].subresource:
    id: embedded/managed-subresource
    maxLength: 256
    inexpressible: counts characters where the server counts bytes
---
kind: "@embedded"
fields:
  apiVersion: {id: embedded/api-version, required: true, format: group-version}
  kind: {id: embedded/kind, required: true, format: kind-name}
