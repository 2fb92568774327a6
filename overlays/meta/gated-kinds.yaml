# Upstream: pkg/apis/core/validation/validation.go: ValidateObjectMeta
# The metadata of kinds that first came behind a feature gate.
version: 1
topic: metadata
kind:
  - lifecycle.k8s.io/Eviction
  - lifecycle.k8s.io/EvictionRequest
  - resource.k8s.io/ResourcePoolStatusRequest
  - scheduling.k8s.io/CompositePodGroup
  - scheduling.k8s.io/PodGroup
  - scheduling.k8s.io/Workload
  - storagemigration.k8s.io/StorageVersionMigration
path: metadata
use: [subdomain-name]
---
kind:
  - certificates.k8s.io/ClusterTrustBundle
  - certificates.k8s.io/PodCertificateRequest
  - resource.k8s.io/ResourcePoolStatusRequest
  - scheduling.k8s.io/CompositePodGroup
  - scheduling.k8s.io/PodGroup
  - scheduling.k8s.io/Workload
  - storagemigration.k8s.io/StorageVersionMigration
sample:
  apiVersion: storagemigration.k8s.io/v1alpha1
  kind: StorageVersionMigration
  metadata: {name: secrets}
  spec: {resource: {version: v1, resource: secrets}}
fields:
  metadata.finalizers[]:
    id: metadata/gated-kind-finalizer-prefix
    pattern: /|^(kubernetes|orphan|foregroundDeletion)$
    message: a name with a prefix, as in example.com/cleanup, or one of kubernetes, orphan and foregroundDeletion
    accept: [example.com/cleanup, kubernetes]
    reject: [cleanup]
---
kind:
  - certificates.k8s.io/ClusterTrustBundle
  - certificates.k8s.io/PodCertificateRequest
  - resource.k8s.io/v1alpha2/ResourceSlice
  - storagemigration.k8s.io/StorageVersionMigration
fields:
  metadata.generation: {id: metadata/gated-kind-generation, minimum: 0}
