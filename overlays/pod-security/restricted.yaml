# Upstream: staging/src/k8s.io/pod-security-admission/policy/check_*.go: the checks of the restricted level
# Only what goes beyond the baseline level, so that one mistake gets one message.
version: 1
topic: pod-security
type: core.v1.Volume
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
    containers:
      - {name: app, image: app, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
at: spec.volumes[]
with: {name: data}
rules:
  - id: pod-security/volume-type
    rule: >-
      !(has(self.awsElasticBlockStore) || has(self.azureDisk) || has(self.azureFile) || has(self.cephfs) ||
      has(self.cinder) || has(self.fc) || has(self.flexVolume) || has(self.flocker) || has(self.gcePersistentDisk) ||
      has(self.gitRepo) || has(self.glusterfs) || has(self.iscsi) || has(self.nfs) || has(self.photonPersistentDisk) ||
      has(self.portworxVolume) || has(self.quobyte) || has(self.rbd) || has(self.scaleIO) || has(self.storageos) ||
      has(self.vsphereVolume))
    message: a persistentVolumeClaim in place of a storage driver's own source, for the Pod Security check restrictedVolumes
    accept: [{}, {persistentVolumeClaim: {claimName: a}}]
    reject: [{nfs: {server: a, path: /a}}]
---
type: core.v1.Capabilities
path: add[]
at: spec.containers[].securityContext.capabilities.add[]
rules:
  - id: pod-security/only-net-bind-service
    rule: >-
      !(self in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'SETFCAP', 'SETGID',
      'SETPCAP', 'SETUID', 'SYS_CHROOT'])
    message: NET_BIND_SERVICE, the only capability that the restricted Pod Security check capabilities lets a container add
    accept: [NET_BIND_SERVICE]
    reject: [CHOWN]
---
type: core.v1.SecurityContext
since: "1.35"
use: [pod-security-proc-mount]
---
# A Windows pod cannot have these settings.
type: core.v1.PodSpec
rules:
  - id: pod-security/privilege-escalation
    rule: >-
      self.os.name == 'windows' || self.containers.all(c,
      has(c.securityContext.allowPrivilegeEscalation) && !c.securityContext.allowPrivilegeEscalation)
    message: set securityContext.allowPrivilegeEscalation to false, for the Pod Security check allowPrivilegeEscalation
    accept: [{os: {name: windows}, securityContext: {seccompProfile: null}, containers: [{name: a, image: a}]}]
    reject: [{containers: [{name: b, image: b, securityContext: {capabilities: {drop: [ALL]}}}]}]
  - id: pod-security/drop-capabilities
    rule: self.os.name == 'windows' || self.containers.all(c, 'ALL' in c.securityContext.capabilities.drop)
    message: add ALL to securityContext.capabilities.drop, for the Pod Security check capabilities
    reject: [{containers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [all]}}}]}]
  - id: pod-security/seccomp-profile
    rule: >-
      self.os.name == 'windows' || has(self.securityContext.seccompProfile) ||
      self.containers.all(c, has(c.securityContext.seccompProfile))
    message: set securityContext.seccompProfile.type to RuntimeDefault, here or on the pod, for the Pod Security check seccompProfile
    reject:
      - securityContext: {seccompProfile: null}
        containers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
  - id: pod-security/init-privilege-escalation
    rule: >-
      self.os.name == 'windows' || self.initContainers.all(c,
      has(c.securityContext.allowPrivilegeEscalation) && !c.securityContext.allowPrivilegeEscalation)
    message: set securityContext.allowPrivilegeEscalation to false, for the Pod Security check allowPrivilegeEscalation
    accept: [{os: {name: windows}, securityContext: {seccompProfile: null}, containers: [{name: a, image: a}]}]
    reject: [{initContainers: [{name: b, image: b, securityContext: {capabilities: {drop: [ALL]}}}]}]
  - id: pod-security/init-drop-capabilities
    rule: self.os.name == 'windows' || self.initContainers.all(c, 'ALL' in c.securityContext.capabilities.drop)
    message: add ALL to securityContext.capabilities.drop, for the Pod Security check capabilities
    reject: [{initContainers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [all]}}}]}]
  - id: pod-security/init-seccomp-profile
    rule: >-
      self.os.name == 'windows' || has(self.securityContext.seccompProfile) ||
      self.initContainers.all(c, has(c.securityContext.seccompProfile))
    message: set securityContext.seccompProfile.type to RuntimeDefault, here or on the pod, for the Pod Security check seccompProfile
    reject:
      - securityContext: {seccompProfile: null}
        initContainers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
---
type: core.v1.PodSpec
until: "1.34"
gateOff: UserNamespacesPodSecurityStandards
rules:
  - id: pod-security/pod-non-root
    rule: >-
      !has(self.securityContext.runAsNonRoot) || self.securityContext.runAsNonRoot
    field: securityContext
    message: without runAsNonRoot set to false, for the Pod Security check runAsNonRoot
    reject: [{securityContext: {runAsNonRoot: false}}]
  - id: pod-security/pod-user
    rule: >-
      !has(self.securityContext.runAsUser) || self.securityContext.runAsUser != 0
    field: securityContext
    message: with a runAsUser other than 0, for the Pod Security check runAsUser
    accept: [{securityContext: {runAsUser: 1}}]
    reject: [{securityContext: {runAsUser: 0}}]
  - id: pod-security/non-root
    rule: >-
      self.containers.all(c,
      has(c.securityContext.runAsNonRoot) ? c.securityContext.runAsNonRoot : has(self.securityContext.runAsNonRoot))
    message: set securityContext.runAsNonRoot to true, here or on the pod, for the Pod Security check runAsNonRoot
    reject:
      - containers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsNonRoot: false}}]
      - securityContext: {runAsNonRoot: null}
        containers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
  - id: pod-security/user
    rule: >-
      self.containers.all(c, !has(c.securityContext.runAsUser) || c.securityContext.runAsUser != 0)
    message: give securityContext.runAsUser a value other than 0, for the Pod Security check runAsUser
    reject:
      - containers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsUser: 0}}]
  - id: pod-security/init-non-root
    rule: >-
      self.initContainers.all(c,
      has(c.securityContext.runAsNonRoot) ? c.securityContext.runAsNonRoot : has(self.securityContext.runAsNonRoot))
    message: set securityContext.runAsNonRoot to true, here or on the pod, for the Pod Security check runAsNonRoot
    reject:
      - initContainers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsNonRoot: false}}]
      - securityContext: {runAsNonRoot: null}
        initContainers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
  - id: pod-security/init-user
    rule: >-
      self.initContainers.all(c, !has(c.securityContext.runAsUser) || c.securityContext.runAsUser != 0)
    message: give securityContext.runAsUser a value other than 0, for the Pod Security check runAsUser
    reject:
      - initContainers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsUser: 0}}]
---
# Root in a user namespace is not root on the node.
define: pod-security-non-root-or-namespaced
rules:
  - id: pod-security/pod-non-root
    rule: >-
      has(self.hostUsers) && !self.hostUsers ||
      !has(self.securityContext.runAsNonRoot) || self.securityContext.runAsNonRoot
    field: securityContext
    message: without runAsNonRoot set to false, for the Pod Security check runAsNonRoot
    reject: [{securityContext: {runAsNonRoot: false}}]
  - id: pod-security/pod-user
    rule: >-
      has(self.hostUsers) && !self.hostUsers ||
      !has(self.securityContext.runAsUser) || self.securityContext.runAsUser != 0
    field: securityContext
    message: with a runAsUser other than 0, for the Pod Security check runAsUser
    accept: [{securityContext: {runAsUser: 1}}, {hostUsers: false, securityContext: {runAsUser: 0}}]
    reject: [{securityContext: {runAsUser: 0}}]
  - id: pod-security/non-root
    rule: >-
      has(self.hostUsers) && !self.hostUsers ||
      self.containers.all(c,
      has(c.securityContext.runAsNonRoot) ? c.securityContext.runAsNonRoot : has(self.securityContext.runAsNonRoot))
    message: set securityContext.runAsNonRoot to true, here or on the pod, for the Pod Security check runAsNonRoot
    reject:
      - containers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsNonRoot: false}}]
      - securityContext: {runAsNonRoot: null}
        containers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
  - id: pod-security/user
    rule: >-
      has(self.hostUsers) && !self.hostUsers ||
      self.containers.all(c, !has(c.securityContext.runAsUser) || c.securityContext.runAsUser != 0)
    message: give securityContext.runAsUser a value other than 0, for the Pod Security check runAsUser
    reject:
      - containers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsUser: 0}}]
  - id: pod-security/init-non-root
    rule: >-
      has(self.hostUsers) && !self.hostUsers ||
      self.initContainers.all(c,
      has(c.securityContext.runAsNonRoot) ? c.securityContext.runAsNonRoot : has(self.securityContext.runAsNonRoot))
    message: set securityContext.runAsNonRoot to true, here or on the pod, for the Pod Security check runAsNonRoot
    reject:
      - initContainers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsNonRoot: false}}]
      - securityContext: {runAsNonRoot: null}
        initContainers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
  - id: pod-security/init-user
    rule: >-
      has(self.hostUsers) && !self.hostUsers ||
      self.initContainers.all(c, !has(c.securityContext.runAsUser) || c.securityContext.runAsUser != 0)
    message: give securityContext.runAsUser a value other than 0, for the Pod Security check runAsUser
    reject:
      - initContainers: [{name: b, image: b, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsUser: 0}}]
---
type: core.v1.PodSpec
until: "1.34"
gateOn: UserNamespacesPodSecurityStandards
use: [pod-security-non-root-or-namespaced]
---
type: core.v1.PodSpec
since: "1.35"
use: [pod-security-non-root-or-namespaced]
