# Upstream: pkg/apis/storage/validation/validation.go: ValidateVolumeAttachment, ValidateVolumeAttachmentV1
# Upstream: pkg/apis/core/validation/validation.go: ValidatePersistentVolumeSpec
version: 1
topic: volume-attachment
type: storage.v1.VolumeAttachmentSpec
sample:
  apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata: {name: data}
  spec: {attacher: csi.example.com, nodeName: worker, source: {persistentVolumeName: data}}
fields:
  attacher: {required: true, format: csi-driver-name}
  nodeName: {required: true, format: dns-subdomain}
---
type: storage.v1.VolumeAttachmentSource
fields:
  persistentVolumeName: {format: dns-subdomain}
rules:
  - id: volume-attachment/one-source
    exactlyOneOf: [inlineVolumeSpec, persistentVolumeName]
    accept:
      - {persistentVolumeName: null, inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a}}}
    reject:
      - {persistentVolumeName: null}
      - {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a}}}
---
type: storage.v1.VolumeAttachmentSource
path: inlineVolumeSpec
given: {spec: {source: {persistentVolumeName: null}}}
at: spec.source.inlineVolumeSpec
with: {accessModes: [ReadWriteOnce], csi: {driver: csi.example.com, volumeHandle: a}}
fields:
  csi: {required: true}
  capacity: {forbidden: true, reject: [{storage: 1Gi}]}
  claimRef: {forbidden: true, reject: [{}]}
  nodeAffinity: {forbidden: true, reject: [{required: {nodeSelectorTerms: [{}]}}]}
  storageClassName: {forbidden: true, reject: [fast]}
  persistentVolumeReclaimPolicy: {enum: [Retain], reject: [Delete]}
  volumeMode: {enum: [Filesystem], reject: [Block]}
---
# On 1.25 a PersistentVolume drops this reference, but an attachment keeps it.
type: storage.v1.VolumeAttachmentSource
path: inlineVolumeSpec.csi.nodeExpandSecretRef
until: "1.25"
given:
  spec:
    source:
      persistentVolumeName: null
      inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: csi.example.com, volumeHandle: a}}
at: spec.source.inlineVolumeSpec.csi.nodeExpandSecretRef
with: {name: a, namespace: a}
fields:
  name: {required: true, format: dns-label}
  namespace: {required: true, format: dns-label}
