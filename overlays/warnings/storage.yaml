# Upstream: pkg/api/persistentvolumeclaim/util.go: GetWarningsForPersistentVolumeClaim, GetWarningsForPersistentVolumeClaimSpec
# Upstream: pkg/api/persistentvolume/util.go: GetWarningsForPersistentVolume
# Upstream: pkg/registry/storage/csidriver/strategy.go: WarningsOnCreate
# Claims, volumes and their drivers.
version: 1
topic: warning
define: whole-storage
since: "1.26"
sample:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
at: spec.resources.requests
rules:
  - id: warning/fractional-storage
    severity: warning
    rule: self.all(k, k != 'storage' || quantity(self[k]).isInteger())
    message: a whole number of bytes; m means thousandths, and M or Mi megabytes
    accept: [{storage: 400Mi}, {storage: 1.5Gi}]
    reject: [{storage: 400m}, {storage: 1.1Gi}]
---
define: storage-class-annotation-warnings
since: "1.28"
at: metadata.annotations
rules:
  - id: warning/storage-class-annotation
    severity: warning
    rule: self.all(k, k != 'volume.beta.kubernetes.io/storage-class')
    message: replaced by spec.storageClassName
    accept: [{example.com/storage-class: fast}]
    reject: [{volume.beta.kubernetes.io/storage-class: fast}, {volume.beta.kubernetes.io/storage-class: ""}]
---
kind: core/PersistentVolumeClaim
fields:
  metadata.annotations: {use: [storage-class-annotation-warnings]}
  spec.resources.requests: {use: [whole-storage]}
  spec.resources.limits: {use: [whole-storage]}
---
type: apps.v1.StatefulSetSpec
path: ["volumeClaimTemplates[].spec.resources.requests", "volumeClaimTemplates[].spec.resources.limits"]
use: [whole-storage]
---
kind: core/PersistentVolume
sample:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: data}
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, nfs: {server: files.example.com, path: /data}}
fields:
  metadata.annotations: {use: [storage-class-annotation-warnings]}
  spec.nodeAffinity.required.nodeSelectorTerms[].matchExpressions[].key: {use: [node-label-warnings]}
rules:
  - id: warning/mount-options-annotation
    severity: warning
    rule: self.metadata.annotations.all(k, k != 'volume.beta.kubernetes.io/mount-options')
    message: must be replaced by spec.mountOptions
    since: "1.31"
    accept: [{spec: {mountOptions: [ro]}}]
    reject: [{metadata: {annotations: {volume.beta.kubernetes.io/mount-options: ro}}}]
---
kind: core/PersistentVolume
path: spec.persistentVolumeReclaimPolicy
at: spec.persistentVolumeReclaimPolicy
since: "1.30"
rules:
  - id: warning/recycle-policy
    severity: warning
    rule: self != 'Recycle'
    message: Retain or Delete, since Recycle is deprecated
    accept: [Retain, Delete]
    reject: [Recycle]
---
type: storage.v1.CSIDriverSpec
gateOn: CSIServiceAccountTokenSecrets
sample: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: csi.example.com}, spec: {}}
rules:
  - id: warning/tokens-in-volume-context
    severity: warning
    rule: "!has(self.tokenRequests) || has(self.serviceAccountTokenInSecrets)"
    field: serviceAccountTokenInSecrets
    message: needed with tokenRequests; true keeps the tokens out of the volume context, which may be logged
    with: {tokenRequests: [{audience: a}]}
    accept: [{serviceAccountTokenInSecrets: true}, {serviceAccountTokenInSecrets: false}]
    reject: [{}]
