# Upstream: pkg/apis/storage/validation/validation.go: ValidateCSIDriver, ValidateCSINode, ValidateCSIStorageCapacity
version: 1
topic: csi-driver
type: storage.v1.CSIDriverSpec
sample: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: csi.example.com}, spec: {}}
fields:
  fsGroupPolicy:
    default: ReadWriteOnceWithFSType
    enum:
      ReadWriteOnceWithFSType: apply fsGroup to ReadWriteOnce volumes that have an fsType
      File: always apply fsGroup
      None: never apply fsGroup
  volumeLifecycleModes:
    items:
      enum: {Persistent: used through a PersistentVolume, Ephemeral: declared inside a pod}
  tokenRequests: {unique: [audience], with: {tokenRequests: [{audience: a}]}}
  nodeAllocatableUpdatePeriodSeconds: {dropped: true, gateOff: MutableCSINodeAllocatableCount}
rules:
  - id: csi-driver/one-default-audience
    rule: self.tokenRequests.filter(t, !has(t.audience)).size() <= 1
    field: tokenRequests
    message: at most one request without an audience
    inexpressible: counts list items; caught when the first such request is among the first 16
    accept: [{tokenRequests: [{audience: ""}, {audience: a}]}]
    reject: [{tokenRequests: [{audience: ""}, {expirationSeconds: 600}]}]
---
type: storage.v1.TokenRequest
at: spec.tokenRequests[]
fields:
  expirationSeconds: {minimum: 600, maximum: 4294967296}
---
topic: csi-node
type: storage.v1.CSINodeSpec
sample: {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: worker}, spec: {drivers: [{name: csi.example.com, nodeID: a}]}}
fields:
  drivers: {unique: [name]}
---
type: storage.v1.CSINodeDriver
fields:
  name: {required: true, format: csi-driver-name}
  nodeID: {required: true, maxLength: 256, inexpressible: counts characters where the server counts bytes}
  allocatable.count: {minimum: 0}
  topologyKeys: {unique: true, items: {format: qualified-name}, with: {topologyKeys: [zone]}}
---
topic: csi-storage-capacity
kind: [storage.k8s.io/v1/CSIStorageCapacity, storage.k8s.io/v1beta1/CSIStorageCapacity]
sample: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: zone-a}, storageClassName: fast}
fields:
  storageClassName: {required: true, format: dns-subdomain}
  capacity: {minimum: 0}
