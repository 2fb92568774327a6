# Upstream: pkg/apis/core/validation/validation.go: validateUserField, validateVolumeSource, validateBindMountOptions
# Who owns the files of a volume, and what may be done with them.
version: 1
topic: volume
type: [core.v1.ConfigMapVolumeSource, core.v1.SecretVolumeSource, core.v1.DownwardAPIVolumeSource, core.v1.ProjectedVolumeSource]
gateOn: AtomicWriteVolumeUserFields
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
    volumes:
      - {name: data, emptyDir: {}}
      - {name: settings, configMap: {name: settings, items: [{key: a, path: a}]}}
fields:
  defaultUser: {minimum: 0, maximum: 2147483647}
---
type:
  - core.v1.KeyToPath
  - core.v1.DownwardAPIVolumeFile
  - core.v1.ServiceAccountTokenProjection
  - core.v1.ClusterTrustBundleProjection
  - core.v1.PodCertificateProjection
gateOn: AtomicWriteVolumeUserFields
fields:
  user: {minimum: 0, maximum: 2147483647}
---
type: core.v1.EmptyDirVolumeSource
gateOn: EmptyDirVolumeMode
fields:
  mode:
    minimum: 0
    maximum: 1777
    message: a mode from 0 to 01777
    partOf: empty-dir/mode-bits
    accept: [0, 493, 1023]
    reject: [-1, 1778]
rules:
  - id: empty-dir/mode-bits
    rule: isFileMode(self.mode / 2) && self.mode >= 0
    field: mode
    message: a mode from 0 to 01777
    inexpressible: 1024 to 1777 pass, since a YAML 1.2 reader takes 01777 for 1777
    accept: [{mode: 1023}]
    reject: [{mode: 1024}]
---
topic: mount
type: core.v1.VolumeMount
gateOn: VolumeBindMountOptions
fields:
  bindMountOptions:
    unique: true
    items: {enum: {noexec: no file can be run, nodev: device files do not work, nosuid: setuid and setgid bits have no effect}}
    accept: [[noexec, nodev, nosuid]]
    reject: [[ro], [noexec, noexec], [""]]
