# Upstream: pkg/apis/core/validation/validation.go: ValidatePersistentVolumeSpec, validateCSIPersistentVolumeSource
# The sources that only a PersistentVolume has. The sets come from volume-drivers.yaml.
version: 1
topic: persistent-volume
type: core.v1.CSIPersistentVolumeSource
sample:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: data}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    csi: {driver: csi.example.com, volumeHandle: a}
fields:
  driver: {required: true, format: csi-driver-name}
  volumeHandle: {required: true}
---
define: csi-secret-reference
with: {name: a, namespace: a}
fields:
  name: {required: true, format: dns-subdomain, accept: [a, a-0]}
  namespace: {required: true, format: dns-label}
---
# nodeStageSecretRef is not checked.
type: core.v1.CSIPersistentVolumeSource
path: [controllerExpandSecretRef, controllerPublishSecretRef, nodePublishSecretRef]
at: spec.csi.nodePublishSecretRef
with: {name: a, namespace: a}
use: [csi-secret-reference]
fields:
  name: {id: persistent-volume/csi-secret-name-is-label, format: dns-label, until: "1.25"}
---
type: core.v1.CSIPersistentVolumeSource
path: nodeExpandSecretRef
at: spec.csi.nodeExpandSecretRef
with: {name: a, namespace: a}
gateOn: CSINodeExpandSecret
use: [csi-secret-reference]
---
type: core.v1.LocalVolumeSource
given:
  spec:
    csi: null
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}
at: spec.local
with: {path: /data}
fields:
  path: {required: true, format: path-without-backsteps}
---
type: core.v1.AzureFilePersistentVolumeSource
given: {spec: {csi: null}}
at: spec.azureFile
with: {secretName: a, shareName: a}
use: [azure-file-volume]
fields:
  secretNamespace: {minLength: 1}
---
type: core.v1.CephFSPersistentVolumeSource
given: {spec: {csi: null}}
at: spec.cephfs
with: {monitors: ["ceph:6789"]}
use: [cephfs-volume]
---
type: core.v1.CinderPersistentVolumeSource
given: {spec: {csi: null}}
at: spec.cinder
with: {volumeID: a}
use: [cinder-volume]
fields:
  secretRef.name: {required: true, with: {secretRef: {name: a, namespace: a}}}
  secretRef.namespace: {required: true, with: {secretRef: {name: a, namespace: a}}}
---
type: core.v1.FlexPersistentVolumeSource
given: {spec: {csi: null}}
at: spec.flexVolume
with: {driver: example/disk}
use: [flex-volume]
---
type: core.v1.GlusterfsPersistentVolumeSource
given: {spec: {csi: null}}
at: spec.glusterfs
with: {endpoints: a, path: a}
use: [glusterfs-volume]
fields:
  endpointsNamespace: {format: dns-label}
---
type: core.v1.ISCSIPersistentVolumeSource
given: {spec: {csi: null}}
at: spec.iscsi
with: {targetPortal: "san:3260", iqn: "iqn.2020-01.com.example:a"}
use: [iscsi-volume]
fields:
  secretRef.name: {required: true, with: {secretRef: {name: a}}}
---
type: core.v1.RBDPersistentVolumeSource
given: {spec: {csi: null}}
at: spec.rbd
with: {monitors: ["ceph:6789"], image: a}
use: [rbd-volume]
---
type: core.v1.ScaleIOPersistentVolumeSource
given: {spec: {csi: null}}
at: spec.scaleIO
with: {gateway: a, system: a, volumeName: a}
use: [scaleio-volume]
---
type: core.v1.StorageOSPersistentVolumeSource
given: {spec: {csi: null}}
at: spec.storageos
with: {volumeName: a}
use: [storageos-volume]
fields:
  secretRef.name: {required: true, with: {secretRef: {name: a, namespace: a}}}
  secretRef.namespace: {required: true, with: {secretRef: {name: a, namespace: a}}}
