# Upstream: pkg/apis/core/validation/validation.go: ValidateVolumes, validateVolumeSource
version: 1
topic: volume
formats:
  csi-driver-name:
    # The server lower-cases the name first, which turns U+0130 and U+212A into i and k.
    pattern: "^[A-Za-z0-9\u0130\u212A]+((-+|\\.)[A-Za-z0-9\u0130\u212A]+)*$"
    maxLength: 63
    message: at most 63 letters, digits, and inner dashes and dots
    inexpressible: the limit is in bytes, so a longer name with U+0130 or U+212A passes
    accept: [a, Disk.CSI.example.com, a--0]
    reject: [a_b, a/b, a..b, a-, .a, ""]
---
type: core.v1.Volume
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    containers: [{name: app, image: app}]
    volumes: [{name: data}]
use: [deprecated-volume-drivers]
fields:
  name: {required: true, format: dns-label}
  gitRepo: {deprecated: clone into an emptyDir from an init container}
  # While its gate is off, the server discards an image volume whole, and every mount of it.
  ".": {uncheckedIf: has(self.image), gateOff: ImageVolume}
rules:
  # A volume with no source is an emptyDir.
  - id: volume/one-source
    atMostOneOf: [awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, configMap, csi, downwardAPI, emptyDir,
      ephemeral, fc, flexVolume, flocker, gcePersistentDisk, gitRepo, glusterfs, hostPath, image, iscsi, nfs,
      persistentVolumeClaim, photonPersistentDisk, portworxVolume, projected, quobyte, rbd, scaleIO, secret, storageos,
      vsphereVolume]
    message: only one source, such as configMap or emptyDir
    accept: [{}, {emptyDir: {}}, {emptyDir: null, hostPath: {path: /a}}]
    reject: [{emptyDir: {}, hostPath: {path: /a}}, {configMap: {name: a}, secret: {secretName: a}}]
  - id: volume/iscsi-name-length
    rule: "!has(self.iscsi.initiatorName) || size(self.name) + size(self.iscsi.targetPortal) <= 63"
    field: name
    message: at most 63 characters together with iscsi.targetPortal when iscsi.initiatorName is set
    inexpressible: adds the lengths of two values
    with: {iscsi: {targetPortal: "storage-array-0001.rack-0001.example.com:3260", iqn: "iqn.2020-01.com.example:a"}}
    accept: [{name: a-rather-long-volume-name}, {iscsi: {initiatorName: "iqn.2020-01.com.example:b"}}]
    reject: [{name: a-rather-long-volume-name, iscsi: {initiatorName: "iqn.2020-01.com.example:b"}}]
---
type: core.v1.PodSpec
fields:
  volumes: {unique: [name]}
---
kind: Pod
rules:
  - id: volume/ephemeral-claim-name-length
    rule: self.spec.volumes.all(v, !has(v.ephemeral) || size(self.metadata.name) + size(v.name) <= 252)
    message: a pod name and an ephemeral volume's name of at most 252 characters together
    inexpressible: adds the lengths of two values
    with:
      spec:
        volumes:
          - name: a-name-of-sixty-characters-for-a-volume-that-makes-its-claim
            ephemeral: &ephemeral
              volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    accept: [{}]
    reject:
      - metadata:
          name: "a-pod-name-of-two-hundred-characters-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\
            aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
  - id: volume/claim-of-ephemeral-volume
    rule: >-
      !has(self.metadata.name) || self.spec.volumes.all(v, !has(v.ephemeral) ||
      self.spec.volumes.all(w, w.persistentVolumeClaim.claimName != self.metadata.name + '-' + v.name))
    message: no claimName that one of the pod's ephemeral volumes creates
    inexpressible: compares a claim's name with the names of the pod and its volumes
    accept: [{spec: {volumes: [{name: a, ephemeral: *ephemeral}, {name: b, persistentVolumeClaim: {claimName: web-b}}]}}]
    reject: [{spec: {volumes: [{name: a, ephemeral: *ephemeral}, {name: b, persistentVolumeClaim: {claimName: web-a}}]}}]
---
type: core.v1.EmptyDirVolumeSource
at: spec.volumes[].emptyDir
fields:
  sizeLimit: {minimum: 0}
  medium:
    meanings: {Memory: a tmpfs that counts as the pod's memory, HugePages: the node's huge pages}
---
type: core.v1.HostPathVolumeSource
at: spec.volumes[].hostPath
with: {path: /data}
fields:
  path: {required: true, format: path-without-backsteps}
  type:
    enum:
      "": no check
      DirectoryOrCreate: a directory, made if it is missing
      Directory: a directory that must exist
      FileOrCreate: a file, made if it is missing
      File: a file that must exist
      Socket: a Unix socket that must exist
      CharDevice: a character device that must exist
      BlockDevice: a block device that must exist
---
type: core.v1.PersistentVolumeClaimVolumeSource
at: spec.volumes[].persistentVolumeClaim
with: {claimName: data}
fields:
  claimName: {required: true}
---
type: core.v1.NFSVolumeSource
at: spec.volumes[].nfs
with: {server: nfs.example.com, path: /data}
fields:
  server: {required: true}
  path: {required: true, pattern: ^/, message: an absolute path, accept: [/, /a/../b], reject: [data]}
---
type: core.v1.CSIVolumeSource
at: spec.volumes[].csi
with: {driver: csi.example.com}
fields:
  driver: {required: true, format: csi-driver-name}
  nodePublishSecretRef.name: {required: true, format: dns-subdomain, with: {nodePublishSecretRef: {name: a}}}
---
type: core.v1.EphemeralVolumeSource
at: spec.volumes[].ephemeral
with: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
fields:
  volumeClaimTemplate: {required: true}
---
type: core.v1.PersistentVolumeClaimTemplate
path: metadata
at: spec.volumes[].ephemeral.volumeClaimTemplate.metadata
given:
  spec:
    volumes:
      - name: data
        ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
fields:
  labels: {use: [labels]}
  annotations: {use: [annotations]}
  finalizers: {pointer: true}
  managedFields: {pointer: true}
  ownerReferences: {pointer: true}
  deletionGracePeriodSeconds: {pointer: true}
rules:
  - id: volume/claim-template-metadata
    rule: >-
      !(has(self.name) || has(self.generateName) || has(self.__namespace__) || has(self.selfLink) || has(self.uid) ||
      has(self.resourceVersion) || has(self.generation) || has(self.creationTimestamp) || has(self.deletionTimestamp) ||
      has(self.deletionGracePeriodSeconds) || has(self.ownerReferences) || has(self.finalizers) || has(self.managedFields))
    message: only labels and annotations
    accept: [{labels: {a: b}}, {name: "", generation: 0, creationTimestamp: null}]
    reject: [{name: a}, {namespace: a}, {finalizers: []}, {deletionGracePeriodSeconds: 0}, {creationTimestamp: "2020-01-01T00:00:00Z"}]
---
type: core.v1.PodSpec
gateOff: ImageVolume
fields:
  containers[].volumeMounts: {uncheckedIf: "self.volumes.exists(v, has(v.image))"}
  initContainers[].volumeMounts: {uncheckedIf: "self.volumes.exists(v, has(v.image))"}
