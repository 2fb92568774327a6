# Upstream: pkg/apis/networking/validation/validation.go: ValidateServiceCIDR, validateServiceCIDRSpec
version: 1
topic: service-cidr
type: networking.*.ServiceCIDRSpec
sample: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: extra}, spec: {cidrs: [10.200.0.0/16]}}
fields:
  cidrs: {required: true, maxItems: 2, accept: [[10.200.0.0/16, "2001:db8::/112"]]}
  cidrs[]:
    - {format: cidr-canonical}
    - notPattern: ':.*\.'
      id: service-cidr/not-mapped
      message: a plain IPv4 range, not one mapped into IPv6
      since: "1.33"
      accept: [192.0.2.0/24]
      reject: ["::ffff:192.0.2.0/120"]
    # Octets that lie wholly past the prefix, the last bit, and a last IPv6 group that lies wholly past it.
    - notPattern: "^[^:]*(\\.[1-9][0-9.]*/[0-8]|\\.[1-9][0-9]*\\.[0-9]+/(9|1[0-6])|\\.[1-9][0-9]*/(1?[0-9]|2[0-4])\
        |[13579]/(2[5-9]|3[01]))$|:[1-9a-f][0-9a-f]*/([0-9]?[0-9]|10[0-9]|11[0-2])$"
      id: service-cidr/host-octets-zero
      message: a range whose address is its first, such as 10.9.8.0/24
      partOf: service-cidr/no-host-bits
      accept: [10.200.0.128/25, 10.200.1.0/24, "2001:db8::100/120"]
      reject: [10.200.0.1/24, 10.200.1.0/16, 10.200.0.0/8, 10.200.0.1/30, "2001:db8::1/64"]
rules:
  - id: service-cidr/no-host-bits
    rule: self.cidrs.all(c, cidr(c) == cidr(c).masked())
    field: cidrs
    message: ranges with no bit set past the prefix
    inexpressible: needs arithmetic on addresses
    accept: [{cidrs: [10.200.16.0/20]}]
    reject: [{cidrs: [10.200.8.0/20]}]
  - id: service-cidr/one-per-family
    rule: >-
      size(self.cidrs) != 2
      || self.cidrs.exists(c, c.is('ipv4-family')) && self.cidrs.exists(c, !c.is('ipv4-family'))
      || self.cidrs.exists(c, c.startsWith('::ffff:'))
    field: cidrs
    message: at most one IPv4 and one IPv6 range
    inexpressible: an IPv4 range mapped into IPv6 passes beside another IPv4 range
    accept: [{cidrs: ["2001:db8::/112", 10.200.0.0/16]}]
    reject: [{cidrs: [10.200.0.0/16, 10.201.0.0/16]}, {cidrs: ["2001:db8::/112", "2001:db9::/112"]}]
