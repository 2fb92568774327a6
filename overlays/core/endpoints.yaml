# Upstream: pkg/apis/core/validation/validation.go: ValidateEndpoints, validateEndpointSubsets
version: 1
topic: endpoints
type: core.v1.EndpointSubset
sample:
  apiVersion: v1
  kind: Endpoints
  metadata: {name: web}
  subsets: [{addresses: [{ip: 10.9.8.7}], ports: [{port: 80}]}]
rules:
  - id: endpoints/subset-needs-addresses
    atLeastOneOf: [addresses, notReadyAddresses]
    accept: [{addresses: null, notReadyAddresses: [{ip: 10.9.8.7}]}]
    reject: [{addresses: []}]
  - id: endpoints/port-names-required
    rule: size(self.ports) <= 1 || self.ports.all(p, has(p.name))
    field: ports
    message: ports that each have a name, when there are several
    accept: [{ports: [{name: a, port: 80}, {name: a, port: 81}]}]
    reject: [{ports: [{name: a, port: 80}, {port: 81}]}]
---
type: core.v1.EndpointAddress
fields:
  ip: {required: true, format: routable-ip}
  hostname: {format: dns-label}
  nodeName: {format: dns-subdomain}
  targetRef: {unchecked: true}
---
type: core.v1.EndpointPort
fields:
  name: {format: dns-label}
  port: {required: true, format: port-number}
  protocol: {default: TCP, enum: [TCP, UDP, SCTP]}
  appProtocol: {format: qualified-name}
---
kind: core/Endpoints
since: "1.33"
deprecated: use EndpointSlice from discovery.k8s.io/v1
