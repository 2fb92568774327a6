# Upstream: staging/src/k8s.io/apimachinery/pkg/util/validation/ip.go: GetWarningsForIP, GetWarningsForCIDR
# Upstream: pkg/api/service/warnings.go: GetWarningsForService, and until 1.32 getWarningsForIP, getWarningsForCIDR
# Upstream: pkg/registry/{core/endpoint,core/node,discovery/endpointslice,networking/networkpolicy}/strategy.go: WarningsOnCreate
# Addresses and ranges that programs may read in different ways. With StrictIPCIDRValidation most of them are refused.
version: 1
topic: warning
define: ip-warnings
sample:
  apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec: {type: LoadBalancer, ports: [{port: 80}]}
at: spec.externalIPs[]
rules:
  - id: warning/ambiguous-ip
    severity: warning
    rule: isIP(self) || !self.is('ip') || self.is('canonical-spelling')
    message: written without leading zeros, which some programs read as octal
    since: "1.27"
    until: "1.32"
    accept: [10.9.8.7]
    reject: [010.9.8.7]
  - id: warning/ambiguous-ip
    severity: warning
    rule: isIP(self) || !self.is('ip')
    message: written without leading zeros, and as plain IPv4 where it is mapped into IPv6
    since: "1.33"
    gateOff: StrictIPCIDRValidation
    accept: [10.9.8.7]
    reject: [010.9.8.7, "::ffff:10.9.8.7"]
  - id: warning/ipv6-spelling
    severity: warning
    rule: "!isIP(self) || ip.isCanonical(self)"
    message: in its shortest form, with lower case, no leading zeros, and the longest run of zeros as a double colon
    since: "1.27"
    accept: [10.9.8.7, "2001:db8::1"]
    reject: ["2001:DB8::1", "2001:db8:0:0:0:0:0:1", "2001:0db8::1"]
---
define: cidr-warnings
at: spec.loadBalancerSourceRanges[]
rules:
  # Whether these releases mind a leading zero in the prefix length depends on the Go that built them.
  - id: warning/ambiguous-cidr
    severity: warning
    rule: isCIDR(self.replace('/0', '/')) || !self.is('padded-cidr') || self.is('cidr-canonical')
    message: written without leading zeros or spaces
    since: "1.27"
    until: "1.29"
    accept: [10.9.8.0/24, 10.9.8.7/24]
    reject: [010.9.8.0/24, " 10.9.8.0/24"]
  - id: warning/ambiguous-cidr
    severity: warning
    rule: isCIDR(self) || !self.is('padded-cidr') || self.is('cidr-canonical')
    message: written without leading zeros or spaces
    since: "1.30"
    until: "1.32"
    accept: [10.9.8.0/24, 10.9.8.7/24]
    reject: [010.9.8.0/24, " 10.9.8.0/24", 10.9.8.0/024]
  - id: warning/ambiguous-cidr
    severity: warning
    rule: isCIDR(self) || !self.is('cidr')
    message: written without leading zeros, and as plain IPv4 where it is mapped into IPv6
    since: "1.33"
    gateOff: StrictIPCIDRValidation
    accept: [10.9.8.0/24]
    reject: [010.9.8.0/24, 10.9.8.0/024, "::ffff:10.9.8.0/120"]
  - id: warning/cidr-host-bits
    severity: warning
    rule: "!isCIDR(self) || cidr(self) == cidr(self).masked()"
    message: a range that starts at its first address, such as 10.9.8.0/24, or one address, such as 10.9.8.7/32
    since: "1.33"
    gateOff: StrictIPCIDRValidation
    accept: [10.9.8.0/24, 10.9.8.7/32, "2001:db8::/29"]
    reject: [10.9.8.7/24, "2001:db8::/28"]
  - id: warning/ipv6-cidr-spelling
    severity: warning
    rule: "!isCIDR(self) || self.is('canonical-spelling')"
    message: in its shortest form, with lower case, no leading zeros, and the longest run of zeros as a double colon
    since: "1.27"
    accept: [10.9.8.0/24, "2001:db8::/64"]
    reject: ["2001:DB8::/64", "2001:db8:0::/64"]
---
type: core.v1.ServiceSpec
fields:
  clusterIP: {use: [ip-warnings]}
  clusterIPs[]: {use: [ip-warnings]}
  externalIPs[]: {use: [ip-warnings]}
  loadBalancerIP: {use: [ip-warnings]}
  loadBalancerSourceRanges[]: {use: [cidr-warnings]}
---
type: networking.v1.IPBlock
path: [cidr, "except[]"]
since: "1.33"
use: [cidr-warnings]
---
type: core.v1.NodeSpec
since: "1.33"
sample: {apiVersion: v1, kind: Node, metadata: {name: worker}, spec: {}}
fields:
  podCIDR: {use: [cidr-warnings]}
rules:
  # A podCIDR that is not the first of podCIDRs replaces the whole list.
  - id: warning/pod-cidrs-spelling
    severity: warning
    rule: >-
      has(self.podCIDR) && self.podCIDR != self.podCIDRs[0] ||
      self.podCIDRs.all(c, isCIDR(c) ? cidr(c) == cidr(c).masked() && c.is('canonical-spelling') : !c.is('cidr'))
    message: must be a range that starts at its first address, in its shortest form, with lower case and no leading zeros
    accept: [{podCIDRs: [10.0.0.0/24, "fd00::/64"]}, {podCIDR: 10.0.0.0/24, podCIDRs: ["FD00::/64"]}]
    reject: [{podCIDRs: [10.0.0.0/24, "FD00::/64"]}]
---
define: pod-address-warnings
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
fields:
  dnsConfig.nameservers[]: {use: [ip-warnings], since: "1.33"}
  hostAliases[].ip: {use: [ip-warnings], since: "1.33"}
  hostAliases: {use: [host-alias-warnings]}
---
define: host-alias-warnings
at: spec.hostAliases
rules:
  - id: warning/repeated-host-alias
    severity: warning
    rule: isDistinct(self.map(alias, alias.ip))
    message: an address that no earlier alias has; list all of its hostnames in one
    accept: [[{ip: 192.0.2.1, hostnames: [a, b]}, {ip: 192.0.2.2, hostnames: [a]}]]
    reject: [[{ip: 192.0.2.1, hostnames: [a]}, {ip: 192.0.2.1, hostnames: [b]}]]
---
# The server trusts what its own controllers write.
kind: core/Endpoints
since: "1.33"
sample: {apiVersion: v1, kind: Endpoints, metadata: {name: web}}
rules:
  - id: warning/endpoint-spelling
    severity: warning
    rule: >-
      self.metadata.labels['endpoints.kubernetes.io/managed-by'] == 'endpoint-controller' ||
      self.subsets.all(s, (s.addresses + s.notReadyAddresses).map(a, a.ip).all(a,
        isIP(a) ? ip.isCanonical(a) : !a.is('ip')))
    message: must be in its shortest form, with lower case and no leading zeros, and plain IPv4 where it is mapped into IPv6
    accept:
      - subsets: [{addresses: [{ip: 10.9.8.7}, {ip: "2001:db8::1"}]}]
      - metadata: {labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}}
        subsets: [{addresses: [{ip: "2001:DB8::1"}]}]
    reject: [{subsets: [{addresses: [{ip: "2001:DB8::1"}]}]}, {subsets: [{notReadyAddresses: [{ip: "2001:db8:0::1"}]}]}]
---
# An IPv6 address that is not in its shortest form is refused here.
kind: discovery.k8s.io/v1/EndpointSlice
since: "1.33"
gateOff: StrictIPCIDRValidation
sample: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: web}, addressType: IPv4}
rules:
  - id: warning/endpoint-slice-spelling
    severity: warning
    rule: >-
      self.metadata.labels['endpointslice.kubernetes.io/managed-by'] in
        ['endpointslice-controller.k8s.io', 'endpointslicemirroring-controller.k8s.io'] ||
      self.endpoints.all(e, e.addresses.all(a, isIP(a) || !a.is('ip')))
    message: must be a plain IPv4 address without leading zeros
    accept:
      - endpoints: [{addresses: [10.9.8.7]}]
      - metadata: {labels: {endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io}}
        endpoints: [{addresses: [010.9.8.7]}]
    reject: [{endpoints: [{addresses: [010.9.8.7]}]}, {endpoints: [{addresses: ["::ffff:10.9.8.7"]}]}]
