# Upstream: pkg/apis/discovery/validation/validation.go: ValidateEndpointSlice, validateEndpoints, validatePorts
version: 1
topic: endpoint-slice
formats:
  fully-qualified-domain:
    pattern: ^(?&dns-label)(\.(?&dns-label))+\.?$
    notPattern: '[^.]{64}|^.{253}[^.]'
    maxLength: 254
    message: a lower-case DNS name of at least two labels
    accept: [db.example, db.example.]
    reject: [db, DB.example]
---
kind: discovery.k8s.io/v1/EndpointSlice
sample:
  apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: web}
  addressType: IPv4
  endpoints: [{addresses: [10.9.8.7]}]
  ports: [{port: 80}]
fields:
  addressType:
    required: true
    enum: {IPv4: IPv4 addresses, IPv6: IPv6 addresses, FQDN: "DNS names, which nothing routes to"}
    with: {endpoints: null}
  endpoints: {maxItems: 1000}
  ports:
    maxItems: 20000
    unique: [name]
    accept: [[{name: a}, {name: b}]]
    reject: [[{name: a}, {name: a}]]
rules:
  - id: endpoint-slice/one-unnamed-port
    rule: self.ports.filter(p, p.name == '').size() <= 1
    field: ports
    message: ports of which at most one has no name
    inexpressible: counts list items; caught when the first unnamed port is among the first 16
    accept: [{ports: [{port: 80}, {name: b, port: 81}]}]
    reject: [{ports: [{port: 80}, {name: "", port: 81}]}]
  - id: endpoint-slice/ipv4-addresses
    rule: self.addressType != 'IPv4' || self.endpoints.all(e, e.addresses.all(a, a.is('routable-ip') && a.is('ipv4-family')))
    field: endpoints
    message: IPv4 addresses that are not unspecified, loopback or link-local, as addressType is IPv4
    accept: [{endpoints: [{addresses: [10.9.8.7, 224.0.1.1]}]}]
    reject:
      - {endpoints: [{addresses: ["2001:db8::1"]}]}
      - {endpoints: [{addresses: [127.0.0.1]}]}
      - {endpoints: [{addresses: [db.example]}]}
  - id: endpoint-slice/ipv6-addresses
    rule: self.addressType != 'IPv6' || self.endpoints.all(e, e.addresses.all(a, a.is('routable-ip') && !a.is('ipv4-family')))
    field: endpoints
    message: IPv6 addresses that are not unspecified, loopback or link-local, as addressType is IPv6
    with: {addressType: IPv6}
    accept: [{endpoints: [{addresses: ["2001:db8::1"]}]}]
    reject: [{endpoints: [{addresses: [10.9.8.7]}]}, {endpoints: [{addresses: ["fe80::1"]}]}]
  - id: endpoint-slice/ipv6-canonical
    rule: self.addressType != 'IPv6' || self.endpoints.all(e, e.addresses.all(a, a.is('canonical-spelling')))
    field: endpoints
    message: IPv6 addresses in their shortest lower-case form, such as 2001:db8::1
    since: "1.33"
    with: {addressType: IPv6}
    accept: [{endpoints: [{addresses: ["2001:db8::1"]}]}]
    reject: [{endpoints: [{addresses: ["2001:DB8::1"]}]}, {endpoints: [{addresses: ["2001:db8:0:0:0:0:0:1"]}]}]
  - id: endpoint-slice/fqdn-addresses
    rule: self.addressType != 'FQDN' || self.endpoints.all(e, e.addresses.all(a, a.is('fully-qualified-domain')))
    field: endpoints
    message: lower-case DNS names of at least two labels, as addressType is FQDN
    with: {addressType: FQDN}
    accept: [{endpoints: [{addresses: [db.example., 10.9.8.7]}]}]
    reject: [{endpoints: [{addresses: [db]}]}, {endpoints: [{addresses: [""]}]}]
---
type: discovery.v1.Endpoint
fields:
  addresses: {required: true, maxItems: 100}
  hostname: {format: dns-label}
  nodeName: {format: dns-subdomain}
  targetRef: {unchecked: true}
  deprecatedTopology: {deprecated: use zone and nodeName}
  hints: {dropped: true, gateOff: TopologyAwareHints}
  hints.forZones:
    gateOn: TopologyAwareHints
    maxItems: 8
    unique: [name]
    accept: [[{name: a}, {name: b}]]
    reject: [[{name: a}, {name: a}]]
  hints.forZones[].name: {format: label-value, gateOn: TopologyAwareHints}
  hints.forNodes:
    - {dropped: true, gateOff: PreferSameTrafficDistribution}
    - maxItems: 8
      unique: [name]
      gateOn: PreferSameTrafficDistribution
      accept: [[{name: a}, {name: b}]]
      reject: [[{name: a}, {name: a}]]
  hints.forNodes[].name: {required: true, format: dns-subdomain, gateOn: PreferSameTrafficDistribution}
---
type: discovery.v1.EndpointPort
fields:
  name:
    pattern: ^((?&dns-label))?$
    maxLength: 63
    message: at most 63 lower-case letters, digits and inner dashes
    accept: [a-0, ""]
    reject: [HTTP, a.b]
  protocol: {default: TCP, enum: [TCP, UDP, SCTP]}
  appProtocol: {format: qualified-name}
