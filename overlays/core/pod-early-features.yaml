# Upstream: pkg/api/pod/util.go: dropDisabledFields, GetValidationOptionsFromPodSpecAndMeta
# Upstream: pkg/apis/core/validation/validation.go: validateHostUsers, validatePodResourceClaim, validatePodDNSConfig
# Parts of a pod that have long been on everywhere: what holds with their gates off, and in their first forms.
version: 1
topic: probe
type: core.v1.Container
path: [livenessProbe, startupProbe]
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.containers[].livenessProbe
with: {tcpSocket: {port: 80}}
fields:
  terminationGracePeriodSeconds: {dropped: true, gateOff: ProbeTerminationGracePeriod}
---
# Without the sleep action, a hook that has nothing else is discarded from 1.30 on, and so is a lifecycle with no hook.
topic: lifecycle
type: core.v1.LifecycleHandler
gateOff: PodLifecycleSleepAction
at: spec.containers[].lifecycle.preStop
with: {exec: {command: [sync]}}
fields:
  sleep: {unchecked: true, since: "1.30", accept: [{seconds: -1}]}
rules:
  - id: lifecycle/one-handler
    exactlyOneOf: [exec, httpGet, tcpSocket]
    until: "1.29"
    accept: [{exec: null, httpGet: {port: 80}}]
    reject: [{exec: null}, {httpGet: {port: 80}}]
  - id: lifecycle/one-handler
    rule: >-
      [has(self.exec), has(self.httpGet), has(self.tcpSocket)].filter(x, x).size() == 1 ||
      has(self.sleep) && !(has(self.exec) || has(self.httpGet) || has(self.tcpSocket))
    message: exactly one of exec, httpGet, tcpSocket
    since: "1.30"
    accept: [{sleep: {seconds: 5}}, {exec: null, sleep: {seconds: 5}}]
    reject: [{exec: null}, {httpGet: {port: 80}}]
---
topic: init
type: core.v1.PodSpec
path: initContainers[]
gateOff: PodLifecycleSleepAction
at: spec.initContainers[]
with: {name: setup, image: app}
rules:
  - id: init/lifecycle-needs-sidecar
    rule: self.restartPolicy == 'Always' || !has(self.lifecycle)
    field: lifecycle
    message: unset unless restartPolicy is Always
    until: "1.29"
    accept: [{lifecycle: null}]
    reject: [{lifecycle: {}}, {lifecycle: {preStop: {exec: {command: [sync]}}}}]
  - id: init/lifecycle-needs-sidecar
    rule: >-
      self.restartPolicy == 'Always' || [self.lifecycle.postStart, self.lifecycle.preStop].all(hook,
        !has(hook.exec) && !has(hook.httpGet) && !has(hook.tcpSocket))
    field: lifecycle
    message: unset unless restartPolicy is Always
    since: "1.30"
    accept: [{lifecycle: {}}, {lifecycle: {preStop: {sleep: {seconds: 5}}}}]
    reject: [{lifecycle: {preStop: {exec: {command: [sync]}}}}]
---
topic: security
type: core.v1.SecurityContext
at: spec.containers[].securityContext
fields:
  procMount: {enum: open, gateOff: ProcMountType, accept: [Not read]}
---
type: [core.v1.SecurityContext, core.v1.PodSecurityContext]
at: spec.securityContext
fields:
  appArmorProfile:
    - {dropped: true, gateOff: AppArmor}
    - {dropped: true, gateOff: AppArmorFields}
---
topic: env
type: core.v1.ResourceFieldSelector
gateOff: DownwardAPIHugePages
given: {spec: {containers: [{name: app, image: app, env: [{name: PAGES}]}]}}
at: spec.containers[].env[].valueFrom.resourceFieldRef
with: {resource: limits.cpu}
fields:
  resource:
    id: env/no-hugepages
    notPattern: ^(limits|requests)\.hugepages-
    message: cpu, memory or ephemeral-storage, since hugepages are turned off here
    onUpdate: ratchet
    accept: [limits.memory]
    reject: [limits.hugepages-2Mi]
---
topic: dns
type: core.v1.PodDNSConfig
gateOff: ExpandedDNSConfig
at: spec.dnsConfig
rules:
  - id: dns/searches-short-length
    rule: size(self.searches.join(' ')) <= 256
    field: searches
    message: at most 256 characters in all, with a space between domains
    inexpressible: adds up the lengths of a list's items
    onUpdate: ratchet
    accept: [{searches: [a.example.com, b.example.com]}]
    reject: [{searches: [&long a-domain-of-more-than-sixty-four-characters.in-two-long-labels.example, *long, *long, *long]}]
---
topic: windows
type: core.v1.WindowsSecurityContextOptions
gateOff: WindowsHostProcessContainers
at: spec.securityContext.windowsOptions
fields:
  hostProcess: {forbidden: true, message: "unset, since host processes are turned off here", reject: [false], onUpdate: ratchet}
---
topic: user-namespace
type: core.v1.PodSpec
gateOn: UserNamespacesStatelessPodsSupport
with: {hostUsers: false}
rules:
  - id: user-namespace/stateless-without-host-namespaces
    rule: "!has(self.hostUsers) || self.hostUsers || !(self.hostNetwork || self.hostPID || self.hostIPC)"
    field: hostUsers
    message: true or unset with hostNetwork, hostPID or hostIPC
    accept: [{hostUsers: true, hostNetwork: true}]
    reject: [{hostNetwork: true}, {hostPID: true}, {hostIPC: true}]
  # A volume with no source is an emptyDir.
  - id: user-namespace/stateless-volumes
    rule: >-
      !has(self.hostUsers) || self.hostUsers || self.volumes.all(v, !(
        has(v.awsElasticBlockStore) || has(v.azureDisk) || has(v.azureFile) || has(v.cephfs) || has(v.cinder) || has(v.csi) ||
        has(v.ephemeral) || has(v.fc) || has(v.flexVolume) || has(v.flocker) || has(v.gcePersistentDisk) || has(v.gitRepo) ||
        has(v.glusterfs) || has(v.hostPath) || has(v.iscsi) || has(v.nfs) || has(v.persistentVolumeClaim) ||
        has(v.photonPersistentDisk) || has(v.portworxVolume) || has(v.quobyte) || has(v.rbd) || has(v.scaleIO) ||
        has(v.storageos) || has(v.vsphereVolume)))
    field: volumes
    message: only configMap, downwardAPI, emptyDir, projected and secret volumes when hostUsers is false
    accept: [{volumes: [{name: data}, {name: keys, secret: {secretName: keys}}]}]
    reject: [{volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}]
---
type: core.v1.Container
gateOn: ProcMountType
gateOff: UserNamespacesSupport
since: "1.30"
rules:
  - id: user-namespace/needed-for-unmasked-proc
    rule: self.securityContext.procMount != 'Unmasked'
    field: securityContext
    message: without an Unmasked procMount, which needs user namespaces, and those are turned off here
    accept: [{securityContext: {procMount: Default}}]
    reject: [{securityContext: {procMount: Unmasked}}]
---
topic: claims
type: core.v1.PodResourceClaim
gateOn: DynamicResourceAllocation
until: "1.30"
at: spec.resourceClaims[]
with: {name: gpu, source: {resourceClaimName: gpu}}
fields:
  name: {required: true, format: dns-label}
  source.resourceClaimName: {format: dns-subdomain, accept: [gpu.a]}
  source.resourceClaimTemplateName: {format: dns-subdomain, with: {source: {resourceClaimName: null}}, accept: [gpu.a]}
---
type: core.v1.ClaimSource
gateOn: DynamicResourceAllocation
until: "1.30"
given: {spec: {resourceClaims: [{name: gpu, source: {resourceClaimName: gpu}}]}}
rules:
  - id: claims/one-source
    exactlyOneOf: [resourceClaimName, resourceClaimTemplateName]
    accept: [{resourceClaimName: null, resourceClaimTemplateName: gpu}]
    reject: [{resourceClaimName: null}, {resourceClaimTemplateName: gpu}]
---
# With this gate a template's ports become host ports at once, as a Pod's do.
topic: port
type: core.v1.PodTemplateSpec
path: spec
gateOn: DefaultHostNetworkHostPortsInPodTemplates
sample:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: web}
  template: {spec: {hostNetwork: true, containers: [{name: app, image: app}]}}
rules:
  - id: port/template-host-network-ports-distinct
    rule: >-
      !self.hostNetwork || self.containers.all(c, c.ports.all(p, self.containers.map(d, d.ports.filter(q,
        q.containerPort == p.containerPort && q.protocol == p.protocol && q.hostIP == p.hostIP).size()).sum() == 1))
    field: containers
    message: given each containerPort once for a protocol and hostIP on the host network
    inexpressible: compares the ports of all containers
    accept: [{containers: [{name: app, image: app, ports: [{containerPort: 80}, {containerPort: 81}]}]}]
    reject: [{containers: [{name: app, image: app, ports: [{containerPort: 80}, {containerPort: 80}]}]}]
