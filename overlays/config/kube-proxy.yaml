# Upstream: pkg/proxy/apis/config/validation/validation.go: Validate
version: 1
topic: kube-proxy
type: io.k8s.config.kubeproxy.*.KubeProxyConfiguration
sample: {apiVersion: kubeproxy.config.k8s.io/v1alpha1, kind: KubeProxyConfiguration}
fields:
  mode:
    enum:
      iptables: The default on Linux.
      ipvs: The kernel's IP Virtual Server, on Linux.
      nftables: The successor of iptables, on Linux.
      kernelspace: The mode for Windows.
      userspace: Last read by Kubernetes 1.25.
  detectLocalMode: {enum: [ClusterCIDR, NodeCIDR, BridgeInterface, InterfaceNamePrefix]}
  bindAddress: {format: ip}
  healthzBindAddress: &listener
    pattern: '^([0-9A-Fa-f:.]+|\[[0-9A-Fa-f:.]+\]:[+0-9]+|[0-9.]+:[+0-9]+)$'
    message: an IP address with an optional port, such as 127.0.0.1:10249 or [::1]:10249
    inexpressible: the range of each number is not checked
    accept: [127.0.0.1, "127.0.0.1:10249", "[::1]:10249"]
    reject: ["localhost:10249"]
  metricsBindAddress: *listener
  oomScoreAdj: {minimum: -1000, maximum: 1000}
  configSyncPeriod: {format: unsigned-duration}
  iptables.masqueradeBit: {minimum: 0, maximum: 31}
  conntrack.maxPerCore: {minimum: 0}
  conntrack.min: {minimum: 0}
  conntrack.tcpEstablishedTimeout: {format: unsigned-duration}
  conntrack.tcpCloseWaitTimeout: {format: unsigned-duration}
  conntrack.udpTimeout: {format: unsigned-duration}
  conntrack.udpStreamTimeout: {format: unsigned-duration}
rules:
  - id: kube-proxy/node-port-addresses
    rule: self.nodePortAddresses.all(range, range == 'primary' || range.is('cidr'))
    field: nodePortAddresses
    message: CIDR ranges, or primary
    accept: [{nodePortAddresses: [10.0.0.0/8]}]
    reject: [{nodePortAddresses: [10.0.0.1]}]
  - id: kube-proxy/bridge-interface
    rule: self.detectLocalMode != 'BridgeInterface' || has(self.detectLocal.bridgeInterface)
    field: detectLocal
    message: needs bridgeInterface when detectLocalMode is BridgeInterface
    accept: [{detectLocalMode: BridgeInterface, detectLocal: {bridgeInterface: br0}}]
    reject: [{detectLocalMode: BridgeInterface}]
  - id: kube-proxy/interface-prefix
    rule: self.detectLocalMode != 'InterfaceNamePrefix' || has(self.detectLocal.interfaceNamePrefix)
    field: detectLocal
    message: needs interfaceNamePrefix when detectLocalMode is InterfaceNamePrefix
    accept: [{detectLocalMode: InterfaceNamePrefix, detectLocal: {interfaceNamePrefix: veth}}]
    reject: [{detectLocalMode: InterfaceNamePrefix}]
  # Only the part for the chosen mode is validated.
  - id: kube-proxy/nftables-bit
    rule: self.mode != 'nftables' || self.nftables.masqueradeBit >= 0 && self.nftables.masqueradeBit <= 31
    field: nftables
    message: needs a masqueradeBit from 0 to 31
    accept: [{mode: nftables, nftables: {masqueradeBit: 31}}, {nftables: {masqueradeBit: 32}}]
    reject: [{mode: nftables, nftables: {masqueradeBit: 32}}]
  - id: kube-proxy/excluded-ranges
    rule: self.mode != 'ipvs' || self.ipvs.excludeCIDRs.all(range, range.is('cidr'))
    field: ipvs
    message: needs CIDR ranges in excludeCIDRs
    accept: [{mode: ipvs, ipvs: {excludeCIDRs: [10.0.0.0/8]}}, {ipvs: {excludeCIDRs: [10.0.0.1]}}]
    reject: [{mode: ipvs, ipvs: {excludeCIDRs: [10.0.0.1]}}]
