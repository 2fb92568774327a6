# Upstream: pkg/apis/core/validation/validation.go: IsValidIPForLegacyField, IsValidCIDRForLegacyField
# Upstream: pkg/apis/networking/validation/validation.go: ValidateIPBlock
# Upstream: pkg/apis/discovery/validation/validation.go: validateEndpoints
# Every older field that holds an address or a range, in any group, once the server parses it strictly.
version: 1
topic: strict-address
type: core.v1.PodSpec
gateOn: StrictIPCIDRValidation
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec: {containers: [{name: app, image: app}], hostAliases: [{ip: 192.0.2.1}], dnsConfig: {nameservers: [192.0.2.53]}}
fields:
  hostAliases[].ip: {id: strict-address/host-alias, format: strict-ip-spelling}
  dnsConfig.nameservers[]: {id: strict-address/nameserver, format: strict-ip-spelling}
---
type: core.v1.EndpointAddress
gateOn: StrictIPCIDRValidation
sample: {apiVersion: v1, kind: Endpoints, metadata: {name: web}, subsets: [{addresses: [{ip: 10.9.8.7}]}]}
fields:
  ip: {id: strict-address/endpoint, format: strict-ip-spelling}
---
# The IPv6 ones must be in their shortest form anyway.
kind: discovery.k8s.io/v1/EndpointSlice
gateOn: StrictIPCIDRValidation
sample: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: web}, addressType: IPv4}
rules:
  - id: strict-address/endpoint-slice
    rule: self.addressType != 'IPv4' || self.endpoints.all(e, e.addresses.all(a, a.is('strict-ip-spelling')))
    field: endpoints
    message: plain IPv4 addresses without leading zeros
    accept: [{endpoints: [{addresses: [10.9.8.7]}]}, {addressType: FQDN, endpoints: [{addresses: [010.example]}]}]
    reject: [{endpoints: [{addresses: [010.9.8.7]}]}, {endpoints: [{addresses: ["::ffff:10.9.8.7"]}]}]
---
define: strict-cidr
sample:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: web}
  spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}]}]}
fields:
  ".":
    - {id: strict-address/range-spelling, format: strict-cidr-spelling, onUpdate: ratchet}
    - {id: strict-address/range-start, format: cidr-without-host-bits, partOf: strict-address/no-host-bits, onUpdate: ratchet}
rules:
  - id: strict-address/no-host-bits
    rule: "!isCIDR(self.trim()) || cidr(self.trim()) == cidr(self.trim()).masked()"
    message: a range that starts at its first address, such as 10.9.8.0/24 and not 10.9.8.7/24
    inexpressible: needs arithmetic on addresses
    onUpdate: ratchet
    accept: ["2001:db8::/29"]
    reject: ["2001:db8::/28"]
---
type: networking.v1.IPBlock
path: [cidr, "except[]"]
gateOn: StrictIPCIDRValidation
use: [strict-cidr]
---
type: core.v1.ServiceSpec
gateOn: StrictIPCIDRValidation
sample: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
fields:
  clusterIP: {id: strict-address/cluster-ip, format: strict-ip-spelling, onUpdate: ratchet, accept: [10.96.0.9]}
  externalIPs[]: {id: strict-address/external-ip, format: strict-ip-spelling, onUpdate: ratchet}
  loadBalancerSourceRanges[]: {use: [strict-cidr]}
rules:
  # The first one is clusterIP.
  - id: strict-address/second-cluster-ip
    rule: size(self.clusterIPs) < 2 || self.clusterIPs[1].is('strict-ip-spelling')
    field: clusterIPs
    message: addresses without leading zeros, and plain IPv4 where one is mapped into IPv6
    onUpdate: ratchet
    with: {clusterIP: 10.96.0.9, ipFamilyPolicy: PreferDualStack}
    accept: [{clusterIPs: [10.96.0.9]}]
    reject: [{clusterIPs: [10.96.0.9, "fd00::00009"]}]
---
kind: core/Service
gateOn: StrictIPCIDRValidation
rules:
  - id: strict-address/source-ranges-annotation
    rule: >-
      has(self.spec.loadBalancerSourceRanges)
      || self.metadata.annotations['service.beta.kubernetes.io/load-balancer-source-ranges'].is('strict-cidr-spelling')
      && self.metadata.annotations['service.beta.kubernetes.io/load-balancer-source-ranges'].is('cidr-without-host-bits')
    field: metadata
    message: annotated in load-balancer-source-ranges with ranges that start at their first address and have no leading zeros
    onUpdate: ratchet
    accept: [{metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.9.8.0/24, 2001:db8::/64"}}}]
    reject:
      - {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.9.8.0/24, 10.9.9.1/24"}}}
      - {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.9.8.0/24,010.9.9.0/24"}}}
---
type: core.v1.NodeSpec
gateOn: StrictIPCIDRValidation
sample: {apiVersion: v1, kind: Node, metadata: {name: worker}, spec: {}}
fields:
  podCIDR: {use: [strict-cidr]}
rules:
  # A podCIDR that is not the first of podCIDRs replaces the whole list.
  - id: strict-address/pod-cidrs
    rule: >-
      has(self.podCIDR) && self.podCIDR != self.podCIDRs[0] ||
      self.podCIDRs.all(c, c.is('strict-cidr-spelling') && c.is('cidr-without-host-bits'))
    field: podCIDRs
    message: ranges that start at their first address and have no leading zeros
    inexpressible: beside podCIDR, the list counts only when its first item equals podCIDR
    accept: [{podCIDRs: [10.0.0.0/24, "fd00::/64"]}, {podCIDR: 10.0.0.0/24, podCIDRs: [10.0.1.1/24]}]
    reject: [{podCIDRs: [10.0.0.1/24]}, {podCIDRs: [010.0.0.0/24]}, {podCIDR: 10.0.0.0/24, podCIDRs: [10.0.0.0/24, "fd00::1/64"]}]
