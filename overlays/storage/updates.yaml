# Upstream: pkg/apis/storage/validation/validation.go: ValidateStorageClassUpdate, ValidateVolumeAttributesClassUpdate,
#   ValidateVolumeAttachmentUpdate, ValidateCSIDriverUpdate, ValidateCSINodeUpdate, ValidateCSIStorageCapacityUpdate
version: 1
topic: storage-class
kind: storage.k8s.io/StorageClass
sample: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: csi.example.com}
fields:
  provisioner: {immutable: true, reject: [disk.example.com]}
  parameters: {immutable: true, from: {type: ssd}, accept: [{type: ssd}], reject: [{type: hdd}, {type: ssd, iops: "3000"}, null]}
  reclaimPolicy: {immutable: true, accept: [Delete], reject: [Retain]}
  volumeBindingMode: {immutable: true, accept: [Immediate], reject: [WaitForFirstConsumer]}
---
topic: volume-attributes-class
kind: storage.k8s.io/VolumeAttributesClass
sample:
  apiVersion: storage.k8s.io/v1
  kind: VolumeAttributesClass
  metadata: {name: fast}
  driverName: csi.example.com
  parameters: {iops: "3000"}
fields:
  driverName: {immutable: true, reject: [disk.example.com]}
  parameters: {immutable: true, reject: [{iops: "4000"}]}
---
topic: volume-attachment
kind: storage.k8s.io/VolumeAttachment
sample:
  apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata: {name: data}
  spec: {attacher: csi.example.com, nodeName: worker, source: {persistentVolumeName: data}}
fields:
  spec: {immutable: true, reject: [{attacher: csi.example.com, nodeName: other, source: {persistentVolumeName: data}}]}
---
topic: csi-driver
type: storage.v1.CSIDriverSpec
sample: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: csi.example.com}, spec: {}}
fields:
  attachRequired: {immutable: true, accept: [true], reject: [false]}
  volumeLifecycleModes: {immutable: true, accept: [[Persistent], []], reject: [[Ephemeral], [Persistent, Ephemeral]]}
  fsGroupPolicy: {immutable: true, until: "1.29", accept: [ReadWriteOnceWithFSType], reject: [File]}
  podInfoOnMount: {immutable: true, until: "1.29", accept: [false], reject: [true]}
---
# Drivers may come and go, but one that stays cannot change.
topic: csi-node
type: storage.v1.CSINodeDriver
sample: {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: worker}, spec: {drivers: [{name: csi.example.com, nodeID: a}]}}
fields:
  nodeID: {immutable: true, reject: [b]}
  topologyKeys: {immutable: true, from: [zone], accept: [[zone]], reject: [[zone, rack], [rack]]}
  allocatable: {immutable: true, gateOff: MutableCSINodeAllocatableCount, reject: [{count: 8}]}
---
topic: csi-storage-capacity
kind: storage.k8s.io/CSIStorageCapacity
sample: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: zone-a}, storageClassName: fast}
fields:
  storageClassName: {immutable: true, reject: [slow]}
  nodeTopology: {immutable: true, reject: [{matchLabels: {zone: a}}]}
