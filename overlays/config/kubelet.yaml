# Upstream: pkg/kubelet/apis/config/validation/validation.go: ValidateKubeletConfiguration
# Upstream: pkg/kubelet/apis/config/validation/validation_reserved_memory.go: validateReservedMemoryConfiguration
# Upstream: pkg/kubelet/eviction/helpers.go: ParseThresholdConfig
# Upstream: cmd/kubelet/app/auth.go: BuildAuthz
#
# A flag or another file of --config-dir may set what this one leaves out. So a rule relates only fields that are written.
version: 1
topic: kubelet
formats:
  eviction-signal:
    pattern: ^((memory|allocatableMemory|pid)\.available|(node|image|container)fs\.(available|inodesFree))$
    message: an eviction signal, such as memory.available, nodefs.available, imagefs.inodesFree or pid.available
    accept: [memory.available, nodefs.inodesFree]
    reject: [memory, nodefs.inodesfree]
---
type: io.k8s.config.kubelet.*.KubeletConfiguration
sample: {apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration}
fields:
  port: {format: port-number}
  readOnlyPort: {format: port-number}
  healthzPort: {minimum: 0, maximum: 65535}
  nodeLeaseDurationSeconds: {minimum: 1}
  eventBurst: {minimum: 0}
  eventRecordQPS: {minimum: 0}
  kubeAPIBurst: {minimum: 0}
  kubeAPIQPS: {minimum: 0}
  registryBurst: {minimum: 0}
  registryPullQPS: {minimum: 0}
  maxOpenFiles: {minimum: 0}
  maxPods: {minimum: 0}
  podsPerCore: {minimum: 0}
  nodeStatusMaxImages: {minimum: -1}
  maxParallelImagePulls: {minimum: 1}
  containerLogMaxWorkers: {minimum: 1}
  oomScoreAdj: {minimum: -1000, maximum: 1000}
  iptablesDropBit: {minimum: 0, maximum: 31}
  iptablesMasqueradeBit: {minimum: 0, maximum: 31}
  imageGCHighThresholdPercent: {minimum: 0, maximum: 100}
  imageGCLowThresholdPercent: {minimum: 0, maximum: 100}
  memoryThrottlingFactor: {exclusiveMinimum: 0, maximum: 1}
  imageMaximumGCAge: {format: unsigned-duration}
  podLogsDir: {format: absolute-host-path}
  userNamespaces.idsPerPod: {minimum: 65536, maximum: 4294967295, multipleOf: 65536}
  hairpinMode: {enum: [promiscuous-bridge, hairpin-veth, none]}
  topologyManagerPolicy: {enum: [none, best-effort, restricted, single-numa-node]}
  topologyManagerScope: {enum: [container, pod]}
  memoryReservationPolicy: {enum: [None, TieredReservation]}
  memorySwap.swapBehavior: {enum: [NoSwap, LimitedSwap, UnlimitedSwap]}
  imagePullCredentialsVerificationPolicy:
    enum: [NeverVerify, NeverVerifyPreloadedImages, NeverVerifyAllowlistedImages, AlwaysVerify]
  enforceNodeAllocatable[]:
    enum: [pods, system-reserved, system-reserved-compressible, kube-reserved, kube-reserved-compressible, none]
  reservedMemory[].limits:
    keys: {pattern: ^(memory$|hugepages-), message: memory or a size of huge pages such as hugepages-2Mi}
  registerWithTaints[].key: {required: true, format: qualified-name}
  registerWithTaints[].value: {format: label-value}
  registerWithTaints[].effect: {enum: [NoSchedule, PreferNoSchedule, NoExecute]}
  registerWithTaints[].timeAdded: {forbidden: true}
  # The container runtime's own driver wins where it reports one, and this one is then not looked at.
  cgroupDriver: {meanings: {cgroupfs: The kubelet writes to the cgroup file system itself., systemd: It asks systemd to.}}
  # The kubelet refuses these later, as it starts the parts that they are for.
  authorization.mode: {enum: [AlwaysAllow, Webhook]}
  tlsMinVersion: {enum: [VersionTLS10, VersionTLS11, VersionTLS12, VersionTLS13]}
  cpuManagerPolicy: {enum: [none, static]}
  memoryManagerPolicy: {enum: [None, Static, BestEffort]}
  configMapAndSecretChangeDetectionStrategy: {enum: [Get, Cache, Watch]}
  evictionHard: {keys: {format: eviction-signal}}
  evictionSoft: {keys: {format: eviction-signal}}
rules:
  - id: kubelet/image-gc-order
    rule: >-
      !has(self.imageGCLowThresholdPercent) || !has(self.imageGCHighThresholdPercent)
      || self.imageGCLowThresholdPercent < self.imageGCHighThresholdPercent
    field: imageGCLowThresholdPercent
    message: less than imageGCHighThresholdPercent
    inexpressible: compares two numbers
    accept: [{imageGCLowThresholdPercent: 50, imageGCHighThresholdPercent: 60}]
    reject: [{imageGCLowThresholdPercent: 60, imageGCHighThresholdPercent: 50}]
  - id: kubelet/enforce-none-alone
    rule: "!('none' in self.enforceNodeAllocatable) || size(self.enforceNodeAllocatable) == 1"
    field: enforceNodeAllocatable
    message: none alone, or a list without it
    accept: [{enforceNodeAllocatable: [none]}]
    reject: [{enforceNodeAllocatable: [none, pods]}]
  - id: kubelet/parallel-pulls
    rule: "!self.serializeImagePulls || self.maxParallelImagePulls <= 1"
    field: maxParallelImagePulls
    message: 1 when serializeImagePulls is true
    accept: [{serializeImagePulls: false, maxParallelImagePulls: 5}]
    reject: [{serializeImagePulls: true, maxParallelImagePulls: 5}]
  - id: kubelet/reserved-cpus-or-cgroups
    rule: "!has(self.reservedSystemCPUs) || !has(self.systemReservedCgroup) && !has(self.kubeReservedCgroup)"
    field: reservedSystemCPUs
    message: unset when systemReservedCgroup or kubeReservedCgroup is set
    accept: [{reservedSystemCPUs: "0"}]
    reject: [{reservedSystemCPUs: "0", kubeReservedCgroup: /a}]
