# Upstream: pkg/apis/core/v1/defaults.go: SetDefaults_Container, SetDefaults_Volume, SetDefaults_Pod
# Upstream: pkg/registry/core/pod/strategy.go: PrepareForCreate
# Defaults that depend on another field. These replace what overlays/generated/stored.yaml says.
version: 1
type: core.v1.Container
fields:
  # An image that is no valid reference has no tag either, so it does not count as latest.
  imagePullPolicy:
    filled: >-
      self.image.matches('^(([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?([.][a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)(:[0-9]+)?/)?[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*(:latest(@.*)?)?$')
      ? 'Always' : 'IfNotPresent'
  securityContext: {filled: false}
  securityContext.appArmorProfile: {filled: false}
  ports[].hostPort: {filled: false}
---
type: core.v1.Volume
fields:
  emptyDir:
    filled: >-
      has(self.awsElasticBlockStore) || has(self.azureDisk) || has(self.azureFile) || has(self.cephfs) ||
      has(self.cinder) || has(self.configMap) || has(self.csi) || has(self.downwardAPI) || has(self.ephemeral) ||
      has(self.fc) || has(self.flexVolume) || has(self.flocker) || has(self.gcePersistentDisk) || has(self.gitRepo) ||
      has(self.glusterfs) || has(self.hostPath) || has(self.image) || has(self.iscsi) || has(self.nfs) ||
      has(self.persistentVolumeClaim) || has(self.photonPersistentDisk) || has(self.portworxVolume) ||
      has(self.projected) || has(self.quobyte) || has(self.rbd) || has(self.scaleIO) || has(self.secret) ||
      has(self.storageos) || has(self.vsphereVolume) ? null : {}
  image.pullPolicy: {filled: true}
---
# Each is a copy of the other.
type: core.v1.PodSpec
except: [core/Pod]
fields:
  serviceAccountName: {filled: "has(self.serviceAccount) ? self.serviceAccount : null"}
  serviceAccount: {filled: "has(self.serviceAccountName) ? self.serviceAccountName : null", rewritten: true}
---
kind: core/Pod
fields:
  spec.serviceAccount: {filled: "has(self.serviceAccountName) ? self.serviceAccountName : unknown"}
---
kind: core/Pod
path: ["spec.containers[]", "spec.initContainers[]"]
fields:
  resources.requests: {filled: self.limits}
  ports[].hostPort: {filled: "object.spec.hostNetwork ? self.containerPort : null"}
  # A container's AppArmor annotation is copied into its field, unless the pod has that profile already.
  securityContext:
    filled: >-
      !object.metadata.annotations.exists(key, key.startsWith('container.apparmor.')) ? null :
      object.metadata.annotations['container.apparmor.security.beta.kubernetes.io/' + self.name] == '' ? null :
      has(object.spec.securityContext.appArmorProfile) || object.spec.os.name == 'windows' ? unknown : {}
  securityContext.appArmorProfile:
    filled: "object.metadata.annotations.exists(key, key.startsWith('container.apparmor.')) ? unknown : null"
---
# A pod's own labels are added to these, by `matchLabelKeys`.
type: core.v1.TopologySpreadConstraint
within: [core/Pod]
fields:
  labelSelector.matchExpressions:
    filled: "object.spec.topologySpreadConstraints.exists(c, has(c.matchLabelKeys)) ? unknown : null"
---
type: core.v1.PodAffinityTerm
within: [core/Pod]
fields:
  labelSelector.matchExpressions:
    filled: >-
      [object.spec.affinity.podAffinity, object.spec.affinity.podAntiAffinity].exists(a,
      a.requiredDuringSchedulingIgnoredDuringExecution.exists(t, has(t.matchLabelKeys) || has(t.mismatchLabelKeys)) ||
      a.preferredDuringSchedulingIgnoredDuringExecution.exists(t,
      has(t.podAffinityTerm.matchLabelKeys) || has(t.podAffinityTerm.mismatchLabelKeys))) ? unknown : null
---
# These releases give each container that asks for cpu or memory a policy for it.
kind: core/Pod
gateOn: InPlacePodVerticalScaling
until: "1.32"
fields:
  spec.containers[].resizePolicy: {filled: true}
---
# Later releases do this for a Pod alone.
kind: batch/Job
until: "1.25"
path: ["spec.template.spec.containers[]", "spec.template.spec.initContainers[]"]
fields:
  ports[].hostPort: {filled: "object.spec.template.spec.hostNetwork ? self.containerPort : null"}
---
# While its gate is off, an image volume is taken out of the list.
type: core.v1.PodSpec
except: [core/Pod]
gateOff: ImageVolume
fields:
  volumes: {filled: "self.volumes.exists(v, has(v.image)) ? unknown : null"}
---
kind: core/Pod
gateOff: ImageVolume
fields:
  spec.volumes:
    filled: "self.volumes.exists(v, has(v.image)) ? unknown : getsToken ? [{'name': unknown, 'projected': unknown}] : null"
---
# While its gate is off it is taken out, and with it a lifecycle that holds nothing else.
type: core.v1.Lifecycle
gateOff: ContainerStopSignals
fields:
  stopSignal: {rewritten: true}
