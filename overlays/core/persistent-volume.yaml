# Upstream: pkg/apis/core/validation/validation.go: ValidatePersistentVolume, ValidatePersistentVolumeSpec
# Upstream: pkg/volume/validation/pv_validation.go: checkMountOption
version: 1
topic: access-modes
define: access-modes
fields:
  accessModes:
    required: true
    items:
      enum:
        ReadWriteOnce: one node may write
        ReadOnlyMany: many nodes may read
        ReadWriteMany: many nodes may write
        ReadWriteOncePod: one pod may write
    accept: [[ReadWriteOnce], [ReadOnlyMany, ReadWriteMany], [ReadWriteOnce, ReadWriteOnce]]
    reject: [[RWO], [""]]
  accessModes[]: {id: access-modes/single-pod, enumAlso: [ReadWriteOncePod], gateOn: ReadWriteOncePod, until: "1.25", accept: [ReadWriteOncePod]}
rules:
  - id: access-modes/single-pod-alone
    rule: "!('ReadWriteOncePod' in self.accessModes) || self.accessModes.all(m, m == 'ReadWriteOncePod')"
    field: accessModes
    message: ReadWriteOncePod alone, or without it
    gateOn: ReadWriteOncePod
    accept: [{accessModes: [ReadWriteOncePod]}, {accessModes: [ReadWriteOncePod, ReadWriteOncePod]}]
    reject: [{accessModes: [ReadWriteOncePod, ReadOnlyMany]}]
  - id: access-modes/single-pod-unavailable
    rule: "!('ReadWriteOncePod' in self.accessModes)"
    field: accessModes
    message: without ReadWriteOncePod, which this release has turned off
    onUpdate: ratchet
    gateOff: ReadWriteOncePod
    accept: [{accessModes: [ReadWriteOnce]}]
    reject: [{accessModes: [ReadWriteOncePod]}]
---
# This much also holds for the spec inside a VolumeAttachment.
topic: persistent-volume
type: core.v1.PersistentVolumeSpec
sample:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: data}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    csi: {driver: csi.example.com, volumeHandle: a}
use: [access-modes, deprecated-volume-drivers]
rules:
  - id: persistent-volume/one-source
    atMostOneOf: [awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, csi, fc, flocker, gcePersistentDisk,
      glusterfs, hostPath, iscsi, local, nfs, photonPersistentDisk, portworxVolume, quobyte, rbd, scaleIO, storageos,
      vsphereVolume]
    message: only one source, such as csi or nfs
    accept: [{csi: null, hostPath: {path: /a}}]
    reject: [{hostPath: {path: /a}}]
  # The server notices flexVolume only beside the sources that it checks later.
  - id: persistent-volume/flex-volume-alone
    rule: >-
      !has(self.flexVolume) || !(has(self.azureDisk) || has(self.azureFile) || has(self.csi) || has(self.local) ||
      has(self.photonPersistentDisk) || has(self.portworxVolume) || has(self.scaleIO) || has(self.storageos) ||
      has(self.vsphereVolume))
    field: flexVolume
    message: unset when there is another source
    with: {flexVolume: {driver: a}}
    accept: [{csi: null}, {csi: null, hostPath: {path: /a}}]
    reject: [{}]
---
# A constraint on the values would pass a null, and without its one entry the map is empty.
kind: PersistentVolume
path: spec.capacity
rules:
  - id: PersistentVolume/spec.capacity[]
    rule: self['storage'].is('positive-quantity')
    message: a storage capacity above zero, such as 1Gi
    accept: [{storage: 1n}]
    reject: [{storage: null}, {storage: 0}, {storage: -1Gi}]
---
kind: PersistentVolume
path: spec
fields:
  capacity:
    required: true
    keys: {enum: [storage]}
    accept: [{storage: 1n}]
    reject: [{cpu: 1}]
  persistentVolumeReclaimPolicy:
    default: Retain
    enum:
      Retain: keep the volume and its data when the claim is deleted
      Delete: delete the volume with its claim
      Recycle: empty the volume and offer it again (deprecated)
  storageClassName: {format: dns-subdomain}
  volumeMode:
    default: Filesystem
    enum: {Filesystem: mounted as a directory, Block: attached as a raw device}
  volumeAttributesClassName:
    - {dropped: true, gateOff: VolumeAttributesClass}
    - {format: dns-subdomain, gateOn: VolumeAttributesClass}
  csi.nodeExpandSecretRef: {dropped: true, gateOff: CSINodeExpandSecret}
  nodeAffinity.required:
    required: true
    with: {nodeAffinity: {required: {nodeSelectorTerms: [{}]}}}
rules:
  - id: persistent-volume/source-required
    atLeastOneOf: [awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, csi, fc, flexVolume, flocker,
      gcePersistentDisk, glusterfs, hostPath, iscsi, local, nfs, photonPersistentDisk, portworxVolume, quobyte, rbd,
      scaleIO, storageos, vsphereVolume]
    accept: [{csi: null, nfs: {server: a, path: /a}}]
    reject: [{csi: null}]
  - id: persistent-volume/local-needs-affinity
    rule: "!has(self.local) || has(self.nodeAffinity)"
    field: nodeAffinity
    message: needed for a local volume
    with: {csi: null, local: {path: /a}}
    accept: [{nodeAffinity: {required: {nodeSelectorTerms: [{}]}}}]
    reject: [{}]
  - id: persistent-volume/no-recycling-root
    rule: self.persistentVolumeReclaimPolicy != 'Recycle' || !self.hostPath.path.matches('^/([.]?/)*[.]?$')
    field: persistentVolumeReclaimPolicy
    message: Retain or Delete when hostPath is /
    with: {csi: null, persistentVolumeReclaimPolicy: Recycle}
    accept: [{hostPath: {path: /a}}, {hostPath: {path: /}, persistentVolumeReclaimPolicy: Delete}]
    reject: [{hostPath: {path: /}}, {hostPath: {path: //./.}}]
  - id: persistent-volume/attributes-class-needs-csi
    rule: "!has(self.volumeAttributesClassName) || has(self.csi)"
    field: csi
    message: needed with volumeAttributesClassName
    gateOn: VolumeAttributesClass
    with: {volumeAttributesClassName: fast}
    accept: [{}]
    reject: [{csi: null, hostPath: {path: /a}}]
---
kind: PersistentVolume
given:
  spec:
    csi: null
    iscsi: {targetPortal: "storage-array-0001.rack-0001.example.com:3260", iqn: "iqn.2020-01.com.example:a"}
rules:
  - id: persistent-volume/iscsi-name-length
    rule: "!has(self.spec.iscsi.initiatorName) || size(self.metadata.name) + size(self.spec.iscsi.targetPortal) <= 63"
    message: a name of at most 63 characters together with iscsi.targetPortal when iscsi.initiatorName is set
    inexpressible: adds the lengths of two values
    with: {spec: {iscsi: {initiatorName: "iqn.2020-01.com.example:b"}}}
    accept: [{}]
    reject: [{metadata: {name: a-rather-long-volume-name}}]
---
kind: PersistentVolume
with: {metadata: {annotations: {volume.beta.kubernetes.io/mount-options: ro}}}
rules:
  - id: persistent-volume/mount-options-annotation
    rule: >-
      !('volume.beta.kubernetes.io/mount-options' in self.metadata.annotations) ||
      has(self.spec.awsElasticBlockStore) || has(self.spec.azureDisk) || has(self.spec.azureFile) || has(self.spec.cephfs) ||
      has(self.spec.cinder) || has(self.spec.gcePersistentDisk) || has(self.spec.glusterfs) || has(self.spec.iscsi) ||
      has(self.spec.nfs) || has(self.spec.photonPersistentDisk) || has(self.spec.quobyte) || has(self.spec.rbd) ||
      has(self.spec.vsphereVolume)
    field: metadata
    message: without the annotation volume.beta.kubernetes.io/mount-options for this source; use spec.mountOptions
    accept: [{spec: {csi: null, nfs: {server: a, path: /a}}}]
    reject: [{}, {spec: {csi: null, hostPath: {path: /a}}}]
