# Upstream: pkg/apis/core/validation/validation.go: validateFileKeySelector, validateFileKeyRefVolumes
# Variables that are read from a file in one of the pod's volumes.
version: 1
topic: env-file
type: core.v1.FileKeySelector
gateOn: EnvFiles
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    volumes: [{name: settings, emptyDir: {}}]
    containers:
      - name: app
        image: app
        env: [{name: MODE, valueFrom: {fileKeyRef: {volumeName: settings, path: app.env, key: MODE}}}]
fields:
  key: {required: true, format: env-name}
  volumeName: {required: true, format: dns-label, accept: [settings]}
  path: {required: true, format: path-without-backsteps}
---
# A volume with no source is an emptyDir.
type: core.v1.PodSpec
gateOn: EnvFiles
rules:
  - id: env-file/names-an-empty-dir
    rule: >-
      [self.containers, self.initContainers].all(list, list.all(c, c.env.all(e, !has(e.valueFrom.fileKeyRef) ||
        self.volumes.exists(v, v.name == e.valueFrom.fileKeyRef.volumeName && (has(v.emptyDir) || !(
          has(v.awsElasticBlockStore) || has(v.azureDisk) || has(v.azureFile) || has(v.cephfs) || has(v.cinder) ||
          has(v.configMap) || has(v.csi) || has(v.downwardAPI) || has(v.ephemeral) || has(v.fc) || has(v.flexVolume) ||
          has(v.flocker) || has(v.gcePersistentDisk) || has(v.gitRepo) || has(v.glusterfs) || has(v.hostPath) ||
          has(v.image) || has(v.iscsi) || has(v.nfs) || has(v.persistentVolumeClaim) || has(v.photonPersistentDisk) ||
          has(v.portworxVolume) || has(v.projected) || has(v.quobyte) || has(v.rbd) || has(v.scaleIO) || has(v.secret) ||
          has(v.storageos) || has(v.vsphereVolume)))))))
    field: volumes
    message: needs an emptyDir volume for the volumeName of each fileKeyRef
    inexpressible: looks a name up in another list
    accept: [{}, {volumes: [{name: settings}]}]
    reject: [{volumes: null}, {volumes: [{name: other, emptyDir: {}}]}, {volumes: [{name: settings, configMap: {name: a}}]}]
