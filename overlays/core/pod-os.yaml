# Upstream: pkg/apis/core/validation/validation.go: validateLinux, validateWindows, validateWindowsHostProcessPod
# What spec.os rules out, and the options of Windows containers.
version: 1
topic: os
type: core.v1.PodOS
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.os
with: {name: linux}
fields:
  name: {required: true, enum: [linux, windows]}
---
type: core.v1.PodSpec
rules:
  - id: os/linux-without-windows-options
    rule: >-
      self.os.name != 'linux' || !has(self.securityContext.windowsOptions) &&
      self.containers.all(c, !has(c.securityContext.windowsOptions)) &&
      self.initContainers.all(c, !has(c.securityContext.windowsOptions))
    field: os
    message: windows or unset when a securityContext has windowsOptions
    with: {os: {name: linux}}
    accept: [{securityContext: {runAsUser: 1}}, {os: {name: windows}, securityContext: {windowsOptions: {}}}]
    reject:
      - {securityContext: {windowsOptions: {}}}
      - {containers: [{name: app, image: app, securityContext: {windowsOptions: {}}}]}
      - {initContainers: [{name: setup, image: app, securityContext: {windowsOptions: {}}}]}
  - id: os/windows-namespaces
    rule: self.os.name != 'windows' || !(self.hostPID || self.hostIPC || has(self.hostUsers) || has(self.shareProcessNamespace))
    field: os
    message: linux or unset with hostPID, hostIPC, hostUsers or shareProcessNamespace
    with: {os: {name: windows}}
    accept: [{hostPID: false, hostIPC: false, hostNetwork: true}]
    reject: [{hostPID: true}, {hostIPC: true}, {shareProcessNamespace: false}]
  - id: os/windows-pod-resources
    rule: self.os.name != 'windows' || !has(self.resources)
    field: resources
    message: unset when os.name is windows
    since: "1.34"
    gateOn: PodLevelResources
    accept: [{os: {name: linux}, resources: {}}]
    reject: [{os: {name: windows}, resources: {}}]
  - id: os/windows-pod-security
    rule: >-
      self.os.name != 'windows' || !(
        has(self.securityContext.appArmorProfile) || has(self.securityContext.seccompProfile) ||
        has(self.securityContext.seLinuxOptions) || has(self.securityContext.seLinuxChangePolicy) ||
        has(self.securityContext.fsGroup) || has(self.securityContext.fsGroupChangePolicy) ||
        has(self.securityContext.runAsUser) || has(self.securityContext.runAsGroup) ||
        has(self.securityContext.supplementalGroups) || has(self.securityContext.supplementalGroupsPolicy) ||
        has(self.securityContext.sysctls))
    field: securityContext
    message: limited to runAsNonRoot and windowsOptions when os.name is windows
    with: {os: {name: windows}}
    accept: [{securityContext: {runAsNonRoot: true, sysctls: [], windowsOptions: {}}}]
    reject:
      - {securityContext: {seccompProfile: {type: RuntimeDefault}}}
      - {securityContext: {seLinuxOptions: {}}}
      - {securityContext: {fsGroup: 0}}
      - {securityContext: {fsGroupChangePolicy: Always}}
      - {securityContext: {runAsUser: 0}}
      - {securityContext: {runAsGroup: 0}}
      - {securityContext: {supplementalGroups: []}}
      - {securityContext: {sysctls: [{name: kernel.sem}]}}
  - id: os/windows-container-security
    rule: >-
      self.os.name != 'windows' || self.containers.all(c, !(
        has(c.securityContext.appArmorProfile) || has(c.securityContext.seccompProfile) ||
        has(c.securityContext.seLinuxOptions) || has(c.securityContext.capabilities) ||
        has(c.securityContext.readOnlyRootFilesystem) || has(c.securityContext.procMount) ||
        has(c.securityContext.privileged) || has(c.securityContext.allowPrivilegeEscalation) ||
        has(c.securityContext.runAsUser) || has(c.securityContext.runAsGroup)))
    field: containers
    message: limited to runAsNonRoot and windowsOptions in securityContext when os.name is windows
    with: {os: {name: windows}}
    accept: [{containers: [{name: app, image: app, securityContext: {runAsNonRoot: true, windowsOptions: {}}}]}]
    reject:
      - {containers: [{name: app, image: app, securityContext: {seccompProfile: {type: RuntimeDefault}}}]}
      - {containers: [{name: app, image: app, securityContext: {seLinuxOptions: {}}}]}
      - {containers: [{name: app, image: app, securityContext: {capabilities: {}}}]}
      - {containers: [{name: app, image: app, securityContext: {readOnlyRootFilesystem: false}}]}
      - {containers: [{name: app, image: app, securityContext: {procMount: Default}}]}
      - {containers: [{name: app, image: app, securityContext: {privileged: false}}]}
      - {containers: [{name: app, image: app, securityContext: {allowPrivilegeEscalation: false}}]}
      - {containers: [{name: app, image: app, securityContext: {runAsUser: 0}}]}
      - {containers: [{name: app, image: app, securityContext: {runAsGroup: 0}}]}
  - id: os/windows-init-container-security
    rule: >-
      self.os.name != 'windows' || self.initContainers.all(c, !(
        has(c.securityContext.appArmorProfile) || has(c.securityContext.seccompProfile) ||
        has(c.securityContext.seLinuxOptions) || has(c.securityContext.capabilities) ||
        has(c.securityContext.readOnlyRootFilesystem) || has(c.securityContext.procMount) ||
        has(c.securityContext.privileged) || has(c.securityContext.allowPrivilegeEscalation) ||
        has(c.securityContext.runAsUser) || has(c.securityContext.runAsGroup)))
    field: initContainers
    message: limited to runAsNonRoot and windowsOptions in securityContext when os.name is windows
    with: {os: {name: windows}}
    accept: [{initContainers: [{name: setup, image: app, securityContext: {runAsNonRoot: true}}]}]
    reject: [{initContainers: [{name: setup, image: app, securityContext: {privileged: false}}]}]
  - id: windows/host-process-needs-host-network
    rule: >-
      self.hostNetwork || !self.securityContext.windowsOptions.hostProcess &&
      self.containers.all(c, !c.securityContext.windowsOptions.hostProcess)
    field: hostNetwork
    message: must be true with hostProcess
    gateOn: WindowsHostProcessContainers
    accept:
      - {hostNetwork: true, securityContext: {windowsOptions: {hostProcess: true}}}
      - {securityContext: {windowsOptions: {hostProcess: false}}}
    reject:
      - {securityContext: {windowsOptions: {hostProcess: true}}}
      - {containers: [{name: app, image: app, securityContext: {windowsOptions: {hostProcess: true}}}]}
  - id: windows/host-process-all-or-none
    rule: >-
      !has(self.containers) || (self.securityContext.windowsOptions.hostProcess
      ? self.containers.all(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(true)) &&
        self.initContainers.all(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(true))
      : self.containers.all(c, !c.securityContext.windowsOptions.hostProcess) &&
        self.initContainers.all(c, !c.securityContext.windowsOptions.hostProcess) ||
        !has(self.securityContext.windowsOptions.hostProcess) &&
        self.containers.all(c, c.securityContext.windowsOptions.hostProcess) &&
        self.initContainers.all(c, c.securityContext.windowsOptions.hostProcess))
    field: containers
    message: alike in hostProcess, with each other, the init containers and the pod
    gateOn: WindowsHostProcessContainers
    with: {hostNetwork: true, containers: [{name: app, image: app, securityContext: {windowsOptions: {hostProcess: true}}}]}
    accept:
      - {}
      - {securityContext: {windowsOptions: {hostProcess: true}}, initContainers: [{name: setup, image: app}]}
    reject:
      - {initContainers: [{name: setup, image: app}]}
      - {securityContext: {windowsOptions: {hostProcess: false}}}
      - securityContext: {windowsOptions: {hostProcess: true}}
        initContainers: [{name: setup, image: app, securityContext: {windowsOptions: {hostProcess: false}}}]
---
formats:
  windows-user-name:
    pattern: '^(([^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}|[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?)*)\\)?[^"/\\:;|=,+*?<>@\[\]]{1,104}$'
    notPattern: '[\x00-\x1F\x7F]|(^|\\)[. ]+$|^[^\\]{256}'
    message: USER or DOMAIN\USER, where USER has 1 to 104 characters and none of "/:;|=,+*?<>@[]
    inexpressible: counts characters where the server counts bytes
    accept: [ContainerUser, 'NT AUTHORITY\Local service', 'corp.example.com\web']
    reject: ['a\b\c', 'corp\', '\web', '.corp\web', web@corp, ". .", "a\tb", ""]
---
topic: windows
type: core.v1.WindowsSecurityContextOptions
at: spec.securityContext.windowsOptions
fields:
  gmsaCredentialSpecName: {format: dns-subdomain}
  gmsaCredentialSpec: {minLength: 1, maxLength: 65536, inexpressible: counts characters where the server counts bytes}
  runAsUserName: {format: windows-user-name}
