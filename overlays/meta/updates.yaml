# Upstream: staging/src/k8s.io/apimachinery/pkg/api/validation/objectmeta.go: ValidateObjectMetaAccessorUpdate
# Upstream: staging/src/k8s.io/apiserver/pkg/registry/rest/update.go: BeforeUpdate
# What an update does with the metadata of every object.
version: 1
topic: metadata
kind: ["@namespaced", "@cluster"]
except: ["@aggregated", "*Review", core/Binding, core/ComponentStatus, policy/Eviction, TokenRequest, Scale]
path: metadata
sample: {apiVersion: v1, kind: ConfigMap, metadata: {name: web}}
fields:
  # The stored generation replaces it.
  generation: {uncheckedOnUpdate: true, accept: [-1]}
rules:
  # Not every create discards these two, and a stored value replaces the new one. Go's zero time is none.
  - id: metadata/deletion-time-not-added
    rule: >-
      !has(self.deletionTimestamp) || self.deletionTimestamp.startsWith('0001-01-01T') || has(oldSelf.deletionTimestamp)
    field: deletionTimestamp
    message: unset, since only deleting the object sets it
    accept: [{}]
    reject: [{deletionTimestamp: "2020-01-01T00:00:00Z"}]
  - id: metadata/deletion-grace-not-added
    rule: "!has(self.deletionGracePeriodSeconds) || has(oldSelf.deletionGracePeriodSeconds)"
    field: deletionGracePeriodSeconds
    message: unset, since only deleting the object sets it
    accept: [{}]
    reject: [{deletionGracePeriodSeconds: 30}]
---
# Many kinds hold the prefix to the form of a name only on a create, and which of them do differs by release.
kind: "@builtin"
except: ["*Review", core/Binding, core/ComponentStatus, policy/Eviction, TokenRequest, Scale]
path: metadata
sample: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}}
fields:
  generateName: {uncheckedOnUpdate: "!self.generateName.matches('[/%]')", accept: [Not_read], reject: [a/b]}
---
# An object may be older than the rule for its name.
kind: [apps/StatefulSet, batch/CronJob, core/Service]
sample: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
fields:
  metadata.name: {onUpdate: ratchet}
---
kind: internal.apiserver.k8s.io/StorageVersion
sample: {apiVersion: internal.apiserver.k8s.io/v1alpha1, kind: StorageVersion, metadata: {name: apps.deployments}, spec: {}}
fields:
  metadata.finalizers[]: {uncheckedOnUpdate: "self.metadata.finalizers.all(f, f.is('qualified-name'))", accept: [cleanup]}
