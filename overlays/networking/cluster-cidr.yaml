# Upstream: pkg/apis/networking/validation/validation.go: ValidateClusterCIDRSpec (1.25)
version: 1
topic: cluster-cidr
type: networking.v1alpha1.ClusterCIDRSpec
until: "1.25"
sample:
  apiVersion: networking.k8s.io/v1alpha1
  kind: ClusterCIDR
  metadata: {name: pods}
  spec: {ipv4: 10.0.0.0/16, perNodeHostBits: 8}
fields:
  perNodeHostBits: {required: true, minimum: 4}
  ipv4: {format: cidr, accept: [10.9.8.0/24]}
  ipv6: {format: cidr, accept: ["2001:db8::/64"]}
rules:
  - id: cluster-cidr/range-required
    atLeastOneOf: [ipv4, ipv6]
    accept: [{ipv4: null, ipv6: "2001:db8::/64"}]
    reject: [{ipv4: ""}]
  - id: cluster-cidr/ipv4-family
    rule: "!has(self.ipv4) || self.ipv4.is('ipv4-family')"
    field: ipv4
    message: an IPv4 range
    accept: [{ipv4: 10.9.0.0/16}]
    reject: [{ipv4: "2001:db8::/16"}]
  - id: cluster-cidr/ipv6-family
    rule: "!has(self.ipv6) || self.ipv6.contains(':')"
    field: ipv6
    message: an IPv6 range
    inexpressible: an IPv4 range mapped into IPv6 passes
    accept: [{ipv6: "2001:db8::/64"}]
    reject: [{ipv6: 10.9.0.0/16}]
  - id: cluster-cidr/host-bits-fit
    rule: >-
      (!has(self.ipv4) || self.perNodeHostBits <= 32 - cidr(self.ipv4).prefixLength())
      && (!has(self.ipv6) || self.perNodeHostBits <= 128 - cidr(self.ipv6).prefixLength())
    field: perNodeHostBits
    message: at most the bits that each range leaves after its prefix
    inexpressible: needs arithmetic on addresses
    accept: [{perNodeHostBits: 16}]
    reject: [{perNodeHostBits: 17}]
