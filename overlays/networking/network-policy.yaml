# Upstream: pkg/apis/networking/validation/validation.go: ValidateNetworkPolicySpec, ValidateIPBlock
version: 1
topic: network-policy
type: networking.v1.NetworkPolicySpec
sample:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: web}
  spec:
    ingress: [{ports: [{port: 80}], from: [{ipBlock: {cidr: 10.0.0.0/8}}]}]
fields:
  policyTypes:
    maxItems: 2
    items: {enum: {Ingress: restrict incoming traffic, Egress: restrict outgoing traffic}}
    accept: [[Ingress, Egress], [Egress, Egress]]
    reject: [[Ingress, Egress, Ingress], [ingress], [""]]
---
type: networking.v1.NetworkPolicyPort
fields:
  protocol: {default: TCP, enum: [TCP, UDP, SCTP]}
  port: {format: port-number-or-name}
  endPort: {format: port-number, with: {port: 1}}
rules:
  - id: network-policy/end-port-needs-number
    rule: "!has(self.endPort) || has(self.port) && type(self.port) != string"
    field: endPort
    message: unset unless port is a number
    accept: [{endPort: 90}]
    reject: [{endPort: 90, port: null}, {endPort: 90, port: http}]
  - id: network-policy/end-port-not-below-port
    rule: "!has(self.endPort) || type(self.port) == string || self.endPort >= self.port"
    field: endPort
    message: at least port
    inexpressible: compares two numbers
    accept: [{endPort: 80}]
    reject: [{endPort: 79}]
---
type: networking.v1.NetworkPolicyPeer
rules:
  - id: network-policy/peer-not-empty
    atLeastOneOf: [podSelector, namespaceSelector, ipBlock]
    accept: [{ipBlock: null, podSelector: {}}]
    reject: [{ipBlock: null}]
  - id: network-policy/ip-block-alone
    rule: "!has(self.ipBlock) || !has(self.podSelector) && !has(self.namespaceSelector)"
    field: ipBlock
    message: in a list item of its own, apart from podSelector and namespaceSelector
    accept: [{ipBlock: null, podSelector: {}, namespaceSelector: {}}]
    reject: [{podSelector: {}}, {namespaceSelector: {}}]
---
type: networking.v1.IPBlock
fields:
  cidr: {required: true, format: cidr}
  except[]: {format: cidr, accept: [10.9.8.0/24]}
rules:
  - id: network-policy/except-inside-cidr
    rule: self.except.all(e, cidr(self.cidr).containsCIDR(e) && cidr(e).prefixLength() > cidr(self.cidr).prefixLength())
    field: except
    message: ranges inside cidr, and smaller than it
    inexpressible: compares address ranges
    accept: [{except: [10.9.0.0/16]}]
    reject: [{except: [11.9.0.0/16]}, {except: [10.0.0.0/8]}]
  - id: network-policy/except-same-family
    rule: >-
      self.cidr.is('ipv4-family')
      ? self.cidr.contains(':') || self.except.all(e, e.is('ipv4-family'))
      : self.except.all(e, e.contains(':'))
    field: except
    message: ranges of the same address family as cidr
    partOf: network-policy/except-inside-cidr
    accept: [{cidr: "2001:db8::/32", except: ["2001:db8::/64"]}]
    reject: [{except: ["2001:db8::/64"]}, {cidr: "::/0", except: [10.9.0.0/16]}]
