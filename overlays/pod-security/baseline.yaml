# Upstream: staging/src/k8s.io/pod-security-admission/policy/check_*.go: the checks of the baseline level
version: 1
topic: pod-security
type: core.v1.PodSpec
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
    containers:
      - {name: app, image: app, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
rules:
  - id: pod-security/host-network
    rule: "!self.hostNetwork"
    field: hostNetwork
    message: false or unset, for the Pod Security check hostNamespaces
    accept: [{hostNetwork: false}]
    reject: [{hostNetwork: true}]
  - id: pod-security/host-pid
    rule: "!self.hostPID"
    field: hostPID
    message: false or unset, for the Pod Security check hostNamespaces
    reject: [{hostPID: true}]
  - id: pod-security/host-ipc
    rule: "!self.hostIPC"
    field: hostIPC
    message: false or unset, for the Pod Security check hostNamespaces
    reject: [{hostIPC: true}]
---
type: core.v1.Volume
at: spec.volumes[]
with: {name: data}
rules:
  - id: pod-security/host-path
    rule: "!has(self.hostPath)"
    field: hostPath
    message: unset, for the Pod Security check hostPathVolumes; use a persistentVolumeClaim or an emptyDir
    accept: [{emptyDir: {}}]
    reject: [{hostPath: {path: /data}}]
---
type: core.v1.ContainerPort
at: spec.containers[].ports[]
with: {containerPort: 80}
rules:
  - id: pod-security/host-port
    rule: self.hostPort == 0
    field: hostPort
    message: unset, for the Pod Security check hostPorts; expose the port with a Service
    accept: [{hostPort: 0}]
    reject: [{hostPort: 80}]
---
type: core.v1.SecurityContext
at: spec.containers[].securityContext
rules:
  - id: pod-security/privileged
    rule: "!has(self.privileged) || !self.privileged"
    field: privileged
    message: false or unset, for the Pod Security check privileged
    accept: [{privileged: false}]
    reject: [{privileged: true, allowPrivilegeEscalation: null}]
---
type: core.v1.Capabilities
path: add[]
at: spec.containers[].securityContext.capabilities.add[]
rules:
  - id: pod-security/added-capability
    rule: >-
      self in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE',
      'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']
    message: >-
      a capability that runtimes grant anyway, such as NET_BIND_SERVICE or CHOWN, for the Pod Security check capabilities
    accept: [NET_BIND_SERVICE]
    reject: [NET_RAW, CAP_CHOWN, ""]
---
type: core.v1.WindowsSecurityContextOptions
at: spec.securityContext.windowsOptions
rules:
  - id: pod-security/host-process
    rule: "!has(self.hostProcess) || !self.hostProcess"
    field: hostProcess
    message: false or unset, for the Pod Security check windowsHostProcess
    accept: [{hostProcess: false}]
    reject: [{hostProcess: true}]
---
type: core.v1.SeccompProfile
at: spec.securityContext.seccompProfile
rules:
  - id: pod-security/seccomp-type
    rule: self.type != 'Unconfined'
    field: type
    message: RuntimeDefault or Localhost, for the Pod Security check seccompProfile
    accept: [{type: Localhost, localhostProfile: a}]
    reject: [{type: Unconfined}]
---
type: core.v1.AppArmorProfile
at: spec.securityContext.appArmorProfile
since: "1.30"
rules:
  - id: pod-security/apparmor-type
    rule: self.type != 'Unconfined'
    field: type
    message: RuntimeDefault or Localhost, for the Pod Security check appArmorProfile
    accept: [{type: RuntimeDefault}]
    reject: [{type: Unconfined}]
---
type: [core.v1.Pod, core.v1.PodTemplateSpec]
path: metadata.annotations
rules:
  - id: pod-security/apparmor-annotation
    rule: >-
      self.all(key, !key.startsWith('container.apparmor.security.beta.kubernetes.io/') || self[key] != 'unconfined')
    message: without an unconfined AppArmor profile, for the Pod Security check appArmorProfile; use runtime/default
    accept: [{container.apparmor.security.beta.kubernetes.io/app: runtime/default}, {other: unconfined}]
    reject: [{container.apparmor.security.beta.kubernetes.io/app: unconfined}]
---
type: core.v1.SELinuxOptions
at: spec.securityContext.seLinuxOptions
rules:
  - id: pod-security/selinux-user
    rule: "!has(self.user)"
    field: user
    message: unset, for the Pod Security check seLinuxOptions
    accept: [{level: "s0:c1"}]
    reject: [{user: a}]
  - id: pod-security/selinux-role
    rule: "!has(self.role)"
    field: role
    message: unset, for the Pod Security check seLinuxOptions
    reject: [{role: a}]
  - id: pod-security/selinux-type
    rule: self.type in ['', 'container_t', 'container_init_t', 'container_kvm_t']
    field: type
    message: container_t, container_init_t or container_kvm_t, for the Pod Security check seLinuxOptions
    until: "1.30"
    accept: [{type: container_t}]
    reject: [{type: container_engine_t}]
  - id: pod-security/selinux-type
    rule: self.type in ['', 'container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t']
    field: type
    message: container_t, container_init_t, container_kvm_t or container_engine_t, for the Pod Security check seLinuxOptions
    since: "1.31"
    accept: [{type: container_engine_t}]
    reject: [{type: spc_t}]
---
type: [core.v1.HTTPGetAction, core.v1.TCPSocketAction]
at: spec.containers[].livenessProbe.httpGet
with: {port: 80}
since: "1.34"
rules:
  - id: pod-security/probe-host
    rule: "!has(self.host)"
    field: host
    message: unset, for the Pod Security check hostProbesAndHostLifecycle; the pod's own address is the default
    accept: [{host: ""}]
    reject: [{host: localhost}]
---
type: core.v1.Sysctl
at: spec.securityContext.sysctls[]
rules:
  - id: pod-security/sysctl
    rule: >-
      self.name in ['kernel.shm_rmid_forced', 'net.ipv4.ip_local_port_range', 'net.ipv4.tcp_syncookies',
      'net.ipv4.ping_group_range', 'net.ipv4.ip_unprivileged_port_start', 'net.ipv4.ip_local_reserved_ports',
      'net.ipv4.tcp_keepalive_time', 'net.ipv4.tcp_fin_timeout', 'net.ipv4.tcp_keepalive_intvl',
      'net.ipv4.tcp_keepalive_probes', 'net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem',
      'net.ipv4.tcp_slow_start_after_idle', 'net.ipv4.tcp_notsent_lowat']
    field: name
    message: a safe sysctl, such as net.ipv4.ip_local_port_range, for the Pod Security check sysctls
    accept: [{name: net.ipv4.tcp_syncookies}]
    reject: [{name: kernel.sem}, {name: net/ipv4/tcp_syncookies}]
  - id: pod-security/sysctl-before-1.27
    rule: self.name != 'net.ipv4.ip_local_reserved_ports'
    field: name
    message: another sysctl, since the Pod Security check sysctls takes this one only from 1.27
    until: "1.26"
    reject: [{name: net.ipv4.ip_local_reserved_ports}]
  - id: pod-security/sysctl-before-1.29
    rule: "!self.name.matches('^net[.]ipv4[.]tcp_(keepalive_(time|intvl|probes)|fin_timeout)$')"
    field: name
    message: another sysctl, since the Pod Security check sysctls takes this one only from 1.29
    until: "1.28"
    reject: [{name: net.ipv4.tcp_fin_timeout}]
  - id: pod-security/sysctl-before-1.32
    rule: "!(self.name in ['net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem'])"
    field: name
    message: another sysctl, since the Pod Security check sysctls takes this one only from 1.32
    until: "1.31"
    reject: [{name: net.ipv4.tcp_rmem}]
  - id: pod-security/sysctl-before-1.37
    rule: "!(self.name in ['net.ipv4.tcp_slow_start_after_idle', 'net.ipv4.tcp_notsent_lowat'])"
    field: name
    message: another sysctl, since the Pod Security check sysctls takes this one only from 1.37
    until: "1.36"
    reject: [{name: net.ipv4.tcp_notsent_lowat}]
---
define: pod-security-proc-mount
at: spec.containers[].securityContext
given: {spec: {hostUsers: false}}
gateOn: ProcMountType
rules:
  - id: pod-security/proc-mount
    rule: self.procMount != 'Unmasked'
    field: procMount
    message: Default or unset, for the Pod Security check procMount
    accept: [{procMount: Default}]
    reject: [{procMount: Unmasked}]
---
# With that gate, and from 1.35, a pod in a user namespace may unmask /proc, and no other pod is valid with it.
type: core.v1.SecurityContext
until: "1.34"
gateOff: UserNamespacesPodSecurityStandards
use: [pod-security-proc-mount]
