# Upstream: pkg/apis/core/validation/validation.go: validatePodSpecSecurityContext, validateSysctls, validateHostUsers
# The pod's security context, and the namespaces that it shares with its node.
version: 1
topic: security
formats:
  sysctl-name:
    pattern: ^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$
    maxLength: 253
    message: at most 253 lower-case letters, digits and inner - _ in parts joined by . or /
    accept: [kernel.shm_rmid_forced, net/ipv4/conf/eth0.1/rp_filter]
    reject: [Kernel.sem, kernel..sem, kernel.*, kernel., ""]
---
type: core.v1.PodSecurityContext
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.securityContext
fields:
  runAsUser: {minimum: 0, maximum: 2147483647}
  runAsGroup: {minimum: 0, maximum: 2147483647}
  fsGroup: {minimum: 0, maximum: 2147483647}
  supplementalGroups: {pointer: true}
  supplementalGroups[]: {minimum: 0, maximum: 2147483647}
  fsGroupChangePolicy:
    enum:
      Always: change the owner of every file at each mount
      OnRootMismatch: change owners only if the volume's root has the wrong one
  supplementalGroupsPolicy:
    - {dropped: true, enum: open, gateOff: SupplementalGroupsPolicy}
    - enum: {Merge: add the groups that the image gives the user, Strict: use only the groups named here}
      gateOn: SupplementalGroupsPolicy
  seLinuxChangePolicy:
    - {dropped: true, gateOff: SELinuxChangePolicy}
    - enum: {Recursive: relabel every file of each volume}
      gateOn: SELinuxChangePolicy
      gateOff: SELinuxMount
      onUpdate: ratchet
    - enum: {Recursive: relabel every file of each volume, MountOption: mount each volume with the label where it can}
      gateOn: [SELinuxChangePolicy, SELinuxMount]
  sysctls: {unique: [name], with: {sysctls: [{name: kernel.sem}]}}
---
topic: sysctl
type: core.v1.Sysctl
at: spec.securityContext.sysctls[]
with: {name: kernel.sem}
fields:
  name: {required: true, format: sysctl-name}
---
topic: security
type: core.v1.PodSpec
fields:
  hostUsers: {dropped: true, gateOff: [UserNamespacesSupport, UserNamespacesStatelessPodsSupport]}
rules:
  - id: security/one-process-namespace
    rule: "!self.hostPID || !self.shareProcessNamespace"
    field: shareProcessNamespace
    message: false or unset when hostPID is true
    accept: [{hostPID: true, shareProcessNamespace: false}, {shareProcessNamespace: true}]
    reject: [{hostPID: true, shareProcessNamespace: true}]
  - id: sysctl/not-with-host-network
    rule: "!self.hostNetwork || self.securityContext.sysctls.all(s, !s.name.matches('^net[./]'))"
    field: securityContext
    message: without net sysctls when hostNetwork is true
    onUpdate: ratchet
    since: "1.29"
    with: {hostNetwork: true}
    accept: [{securityContext: {sysctls: [{name: kernel.sem}, {name: net}]}}]
    reject: [{securityContext: {sysctls: [{name: net.core.somaxconn}]}}, {securityContext: {sysctls: [{name: net/core/somaxconn}]}}]
  - id: sysctl/not-with-host-ipc
    rule: >-
      !self.hostIPC || self.securityContext.sysctls.all(s,
        !s.name.matches(r'^kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|^fs(\.mqueue\.|/mqueue/)'))
    field: securityContext
    message: without sem, shm, msg and mqueue sysctls when hostIPC is true
    onUpdate: ratchet
    since: "1.29"
    with: {hostIPC: true}
    accept: [{securityContext: {sysctls: [{name: kernel.shm_next_id}, {name: net.core.somaxconn}]}}]
    reject: [{securityContext: {sysctls: [{name: kernel.shmmax}]}}, {securityContext: {sysctls: [{name: fs.mqueue.msg_max}]}}]
---
# A pod has a user namespace of its own when hostUsers is false.
topic: user-namespace
type: core.v1.PodSpec
gateOn: UserNamespacesSupport
rules:
  - id: user-namespace/no-host-network
    rule: "!has(self.hostUsers) || self.hostUsers || !self.hostNetwork"
    field: hostNetwork
    message: false or unset when hostUsers is false
    onUpdate: ratchet
    gateOff: UserNamespacesHostNetworkSupport
    accept: [{hostUsers: true, hostNetwork: true}, {hostUsers: false, hostNetwork: false}]
    reject: [{hostUsers: false, hostNetwork: true}]
  - id: user-namespace/no-host-pid-or-ipc
    rule: "!has(self.hostUsers) || self.hostUsers || !self.hostPID && !self.hostIPC"
    field: hostUsers
    message: true or unset with hostPID or hostIPC
    accept: [{hostUsers: true, hostPID: true}, {hostIPC: true}]
    reject: [{hostUsers: false, hostPID: true}, {hostUsers: false, hostIPC: true}]
  - id: user-namespace/needed-for-unmasked-proc
    rule: >-
      has(self.hostUsers) && !self.hostUsers ||
      self.containers.all(c, c.securityContext.procMount != 'Unmasked') &&
      self.initContainers.all(c, c.securityContext.procMount != 'Unmasked')
    field: hostUsers
    message: must be false when a procMount is Unmasked
    since: "1.30"
    gateOn: ProcMountType
    with: {containers: [{name: app, image: app, securityContext: {procMount: Unmasked}}]}
    accept: [{hostUsers: false}]
    reject: [{}, {hostUsers: true}]
---
type: core.v1.PodSpec
since: "1.34"
gateOn: UserNamespacesSupport
rules:
  - id: user-namespace/no-volume-devices
    rule: >-
      !has(self.hostUsers) || self.hostUsers ||
      self.containers.all(c, !has(c.volumeDevices)) && self.initContainers.all(c, !has(c.volumeDevices))
    field: hostUsers
    message: true or unset when a container has volumeDevices
    onUpdate: ratchet
    with:
      volumes: [{name: disk, persistentVolumeClaim: {claimName: disk}}]
      containers: [{name: app, image: app, volumeDevices: [{name: disk, devicePath: /dev/xvda}]}]
    accept: [{hostUsers: true}]
    reject: [{hostUsers: false}]
