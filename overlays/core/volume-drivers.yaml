# Upstream: pkg/apis/core/validation/validation.go: validateVolumeSource, validateISCSIVolumeSource, validateAzureDisk
# The in-tree drivers. Where a PersistentVolume has a type of its own for one, the checks that both share are a set.
version: 1
topic: volume
formats:
  iscsi-name:
    # The server looks for the iqn form anywhere in a name that starts with iqn.
    pattern: ^(iqn[\s\S]*)?iqn\.[0-9]{4}-[0-9]{2}\.[-.A-Za-z0-9]+:[^,;*&$|\s]+$|^eui.[A-Za-z0-9]{16}$|^naa.[A-Za-z0-9]{32}$
    message: an iqn, eui or naa name, such as iqn.2020-01.com.example:disk
    accept: ["iqn.2020-01.com.example:a", eui.0123456789abcdef, naa.0123456789abcdef0123456789abcdef]
    reject: [disk, iqn.2020-01.com.example, "iqn.2020-01.com.example:a b", eui.0123, naa.0123456789abcdef, ""]
---
define: deprecated-volume-drivers
fields:
  awsElasticBlockStore: {deprecated: use the ebs.csi.aws.com CSI driver}
  azureDisk: {deprecated: use the disk.csi.azure.com CSI driver}
  azureFile: {deprecated: use the file.csi.azure.com CSI driver}
  cephfs: {deprecated: use a CSI driver}
  cinder: {deprecated: use the cinder.csi.openstack.org CSI driver}
  flexVolume: {deprecated: use a CSI driver}
  flocker: {deprecated: use a CSI driver}
  gcePersistentDisk: {deprecated: use the pd.csi.storage.gke.io CSI driver}
  glusterfs: {deprecated: use a CSI driver}
  photonPersistentDisk: {deprecated: use a CSI driver}
  portworxVolume: {deprecated: use the pxd.portworx.com CSI driver}
  quobyte: {deprecated: use a CSI driver}
  rbd: {deprecated: use a CSI driver}
  scaleIO: {deprecated: use a CSI driver}
  storageos: {deprecated: use a CSI driver}
  vsphereVolume: {deprecated: use the csi.vsphere.vmware.com CSI driver}
---
type: core.v1.AWSElasticBlockStoreVolumeSource
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    containers: [{name: app, image: app}]
    volumes: [{name: data}]
at: spec.volumes[].awsElasticBlockStore
with: {volumeID: vol-1}
fields:
  volumeID: {required: true}
  partition: {minimum: 0, maximum: 255}
---
type: core.v1.AzureDiskVolumeSource
at: spec.volumes[].azureDisk
with: {diskName: a, diskURI: "https://example.com/a.vhd"}
fields:
  diskName: {required: true}
  diskURI: {required: true}
  cachingMode:
    default: ReadWrite
    enum: {None: no host cache, ReadOnly: the host caches reads, ReadWrite: the host caches reads and writes}
  kind:
    default: Shared
    enum: {Shared: a blob in a shared account, Dedicated: a blob in its own account, Managed: a managed disk}
    accept: [Shared, Dedicated]
rules:
  - id: volume/azure-disk-uri
    rule: "!has(self.diskURI) || (self.kind == 'Managed' ? self.diskURI.startsWith('/subscriptions/') : self.diskURI.startsWith('https://'))"
    field: diskURI
    message: /subscriptions/... when kind is Managed, otherwise https://...
    accept: [{kind: Managed, diskURI: /subscriptions/a}]
    reject: [{kind: Managed}, {diskURI: /subscriptions/a}]
---
define: azure-file-volume
with: {secretName: a, shareName: a}
fields:
  secretName: {required: true}
  shareName: {required: true}
---
type: core.v1.AzureFileVolumeSource
at: spec.volumes[].azureFile
with: {secretName: a, shareName: a}
use: [azure-file-volume]
---
define: cephfs-volume
with: {monitors: ["ceph:6789"]}
fields:
  monitors: {required: true}
---
type: core.v1.CephFSVolumeSource
at: spec.volumes[].cephfs
with: {monitors: ["ceph:6789"]}
use: [cephfs-volume]
---
define: cinder-volume
with: {volumeID: a}
fields:
  volumeID: {required: true}
---
type: core.v1.CinderVolumeSource
at: spec.volumes[].cinder
with: {volumeID: a}
use: [cinder-volume]
fields:
  secretRef.name: {required: true, with: {secretRef: {name: a}}}
---
type: core.v1.FCVolumeSource
at: spec.volumes[].fc
with: {targetWWNs: [a], lun: 0}
rules:
  - id: volume/fc-one-identifier
    exactlyOneOf: [targetWWNs, wwids]
    accept: [{targetWWNs: [], wwids: [a]}]
    reject: [{targetWWNs: []}, {wwids: [a]}]
  - id: volume/fc-lun
    rule: "!has(self.targetWWNs) || has(self.lun) && self.lun >= 0 && self.lun <= 255"
    field: lun
    message: from 0 to 255, needed with targetWWNs
    accept: [{lun: 0}, {lun: 255}, {targetWWNs: null, wwids: [a], lun: 256}]
    reject: [{lun: null}, {lun: -1}, {lun: 256}]
---
define: flex-volume
with: {driver: example/disk}
fields:
  driver: {required: true}
  options:
    keys: {notPattern: '(?i)^([^/]*\.)?(kubernetes|k8s)\.io(/|$)', message: a key outside kubernetes.io and k8s.io}
    accept: [{example.com/a: a}, {notk8s.io/a: a}, {a/k8s.io: a}]
    reject: [{kubernetes.io/a: a}, {a.K8s.io: a}]
---
type: core.v1.FlexVolumeSource
at: spec.volumes[].flexVolume
with: {driver: example/disk}
use: [flex-volume]
---
type: core.v1.FlockerVolumeSource
at: spec.volumes[].flocker
with: {datasetName: a}
fields:
  datasetName: {notPattern: /, message: a name without /, accept: [a.b], reject: [a/b]}
rules:
  - id: volume/flocker-one-identifier
    exactlyOneOf: [datasetName, datasetUUID]
    accept: [{datasetName: "", datasetUUID: a}]
    reject: [{datasetName: ""}, {datasetUUID: a}]
---
type: core.v1.GCEPersistentDiskVolumeSource
at: spec.volumes[].gcePersistentDisk
with: {pdName: a}
fields:
  pdName: {required: true}
  partition: {minimum: 0, maximum: 255}
---
type: core.v1.GitRepoVolumeSource
at: spec.volumes[].gitRepo
with: {repository: "https://example.com/a.git"}
fields:
  repository: {required: true}
  directory: {format: descending-path}
---
define: glusterfs-volume
with: {endpoints: a, path: a}
fields:
  endpoints: {required: true}
  path: {required: true}
---
type: core.v1.GlusterfsVolumeSource
at: spec.volumes[].glusterfs
with: {endpoints: a, path: a}
use: [glusterfs-volume]
---
define: iscsi-volume
with: {targetPortal: "san:3260", iqn: "iqn.2020-01.com.example:a"}
fields:
  targetPortal: {required: true}
  iqn: {required: true, format: iscsi-name}
  initiatorName: {format: iscsi-name}
  lun: {minimum: 0, maximum: 255}
rules:
  - id: volume/iscsi-chap-secret
    rule: "!(self.chapAuthDiscovery || self.chapAuthSession) || has(self.secretRef)"
    field: secretRef
    message: needed with chapAuthDiscovery or chapAuthSession
    accept: [{chapAuthSession: true, secretRef: {name: a}}, {chapAuthSession: false}]
    reject: [{chapAuthSession: true}, {chapAuthDiscovery: true}]
  - id: volume/iscsi-portal-length
    rule: "!has(self.initiatorName) || size(self.targetPortal) <= 62"
    field: targetPortal
    message: at most 63 characters together with the volume's name when initiatorName is set
    inexpressible: adds the lengths of two values; caught only when targetPortal alone is too long
    with: {targetPortal: "storage-array-0001.rack-0001.row-0001.hall-001.example.com:3260"}
    accept: [{}]
    reject: [{initiatorName: "iqn.2020-01.com.example:b"}]
---
type: core.v1.ISCSIVolumeSource
at: spec.volumes[].iscsi
with: {targetPortal: "san:3260", iqn: "iqn.2020-01.com.example:a"}
use: [iscsi-volume]
---
type: core.v1.PhotonPersistentDiskVolumeSource
at: spec.volumes[].photonPersistentDisk
with: {pdID: a}
fields:
  pdID: {required: true}
---
type: core.v1.PortworxVolumeSource
at: spec.volumes[].portworxVolume
with: {volumeID: a}
fields:
  volumeID: {required: true}
---
type: core.v1.QuobyteVolumeSource
at: spec.volumes[].quobyte
with: {registry: "a:7861", volume: a}
fields:
  volume: {required: true}
  tenant: {maxLength: 64, inexpressible: counts characters where the server counts bytes}
  registry:
    required: true
    pattern: '^((\[[^\[\],]*\]|[^:\[\],]*):[^:\[\],]*(,|$))+$'
    notPattern: ",$"
    message: host:port pairs joined by commas
    accept: ["a:1,b:2", "[::1]:1", ":"]
    reject: [a, "a:1,b", "a:1,", "::1:1"]
---
define: rbd-volume
with: {monitors: ["ceph:6789"], image: a}
fields:
  monitors: {required: true}
  image: {required: true}
---
type: core.v1.RBDVolumeSource
at: spec.volumes[].rbd
with: {monitors: ["ceph:6789"], image: a}
use: [rbd-volume]
---
define: scaleio-volume
with: {gateway: a, system: a, volumeName: a}
fields:
  gateway: {required: true}
  system: {required: true}
  volumeName: {required: true}
---
type: core.v1.ScaleIOVolumeSource
at: spec.volumes[].scaleIO
with: {gateway: a, system: a, volumeName: a}
use: [scaleio-volume]
---
define: storageos-volume
with: {volumeName: a}
fields:
  volumeName: {required: true, format: dns-label}
  volumeNamespace: {format: dns-label}
---
type: core.v1.StorageOSVolumeSource
at: spec.volumes[].storageos
with: {volumeName: a}
use: [storageos-volume]
fields:
  secretRef.name: {required: true, with: {secretRef: {name: a}}}
---
type: core.v1.VsphereVirtualDiskVolumeSource
at: spec.volumes[].vsphereVolume
with: {volumePath: a}
fields:
  volumePath: {required: true}
