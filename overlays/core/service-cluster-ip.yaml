# Upstream: pkg/apis/core/validation/validation.go: ValidateServiceClusterIPsRelatedFields
version: 1
topic: service
formats:
  cluster-ip:
    rule: self == 'None' || self.is('ip')
    message: an IP address, or None for a headless Service
    accept: [None]
    reject: [none, 10.96.0, 10.96.0.9/32]
---
type: core.v1.ServiceSpec
sample: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
fields:
  clusterIP: {format: cluster-ip, meanings: {None: "headless: DNS answers with the pods' addresses"}}
  clusterIPs:
    maxItems: 2
    items: {format: cluster-ip}
    with: {clusterIP: None}
    accept: [[None]]
  ipFamilies:
    maxItems: 2
    unique: true
    items: {enum: [IPv4, IPv6]}
    with: {clusterIP: None}
    accept: [[IPv4], [IPv6, IPv4]]
  ipFamilyPolicy:
    enum:
      SingleStack: one address family
      PreferDualStack: both families where the cluster has them
      RequireDualStack: both families or an error
    with: {clusterIP: None}
rules:
  - id: service/headless-type
    rule: self.clusterIP != 'None' || !(self.type in ['NodePort', 'LoadBalancer'])
    field: clusterIP
    message: an address or unset, not None, when type is NodePort or LoadBalancer
    accept: [{clusterIP: None}]
    reject: [{clusterIP: None, type: NodePort}, {clusterIP: None, type: LoadBalancer}]
  - id: service/external-name-no-cluster-ip
    rule: self.type != 'ExternalName' || !has(self.clusterIP)
    field: clusterIP
    message: unset when type is ExternalName
    with: {type: ExternalName, externalName: db.example}
    accept: [{clusterIP: ""}]
    reject: [{clusterIP: None}, {clusterIP: 10.96.0.9}]
  - id: service/external-name-no-ip-families
    rule: self.type != 'ExternalName' || !has(self.ipFamilies)
    field: ipFamilies
    message: unset when type is ExternalName
    with: {type: ExternalName, externalName: db.example}
    accept: [{ipFamilies: []}]
    reject: [{ipFamilies: [IPv4]}]
  - id: service/external-name-no-ip-family-policy
    rule: self.type != 'ExternalName' || !has(self.ipFamilyPolicy)
    field: ipFamilyPolicy
    message: unset when type is ExternalName
    with: {type: ExternalName, externalName: db.example}
    accept: [{ipFamilyPolicy: null}]
    reject: [{ipFamilyPolicy: SingleStack}]
  - id: service/cluster-ips-need-cluster-ip
    rule: "!has(self.clusterIPs) || has(self.clusterIP)"
    field: clusterIP
    message: needed with clusterIPs, and equal to its first item
    partOf: service/cluster-ips-start-with-cluster-ip
    accept: [{clusterIP: None, clusterIPs: [None]}, {clusterIPs: []}]
    reject: [{clusterIPs: [None]}, {clusterIPs: [10.96.0.9]}]
  - id: service/cluster-ips-start-with-cluster-ip
    rule: "!has(self.clusterIPs) || !has(self.clusterIP) || self.clusterIPs[0] == self.clusterIP"
    field: clusterIPs
    message: a list that starts with clusterIP
    inexpressible: compares two values
    spotChecks: 6
    accept: [{clusterIP: None, clusterIPs: [None]}]
    reject: [{clusterIP: 10.96.0.9, clusterIPs: [10.96.0.10]}]
  - id: service/cluster-ips-none-alone
    rule: >-
      !has(self.clusterIPs) || !has(self.clusterIP)
      || (self.clusterIP == 'None' ? size(self.clusterIPs) == 1 && 'None' in self.clusterIPs : !('None' in self.clusterIPs))
    field: clusterIPs
    message: just None when clusterIP is None, and addresses otherwise
    accept: [{clusterIP: None, clusterIPs: [None]}]
    reject:
      - {clusterIP: None, clusterIPs: [None, 10.96.0.9]}
      - {clusterIP: None, clusterIPs: [10.96.0.9]}
      - {clusterIP: 10.96.0.9, clusterIPs: [None]}
  - id: service/cluster-ips-one-per-family
    rule: >-
      size(self.clusterIPs) != 2
      || self.clusterIPs.exists(a, a.is('ipv4-family')) && self.clusterIPs.exists(a, !a.is('ipv4-family'))
    field: clusterIPs
    message: at most one IPv4 and one IPv6 address
    with: {clusterIP: 10.96.0.9, ipFamilyPolicy: PreferDualStack}
    accept: [{clusterIPs: [10.96.0.9]}]
    reject: [{clusterIPs: [10.96.0.9, 10.96.0.10]}]
  # The second address and the second family are each the opposite of the first, so the first pair decides.
  - id: service/ip-families-match-cluster-ip
    rule: >-
      !has(self.clusterIP) || self.clusterIP == 'None' || !has(self.ipFamilies)
      || (self.ipFamilies[0] == 'IPv4') == self.clusterIP.is('ipv4-family')
    field: ipFamilies
    message: a list that starts with the family of clusterIP
    accept: [{clusterIP: 10.96.0.9, ipFamilies: [IPv4]}]
    reject: [{clusterIP: 10.96.0.9, ipFamilies: [IPv6]}, {clusterIP: "fd00::9", ipFamilies: [IPv4]}]
  # Only a headless Service without a selector is dual-stack by default.
  - id: service/single-stack-one-family
    rule: >-
      size(self.ipFamilies) < 2 && size(self.clusterIPs) < 2
      || (has(self.ipFamilyPolicy) ? self.ipFamilyPolicy != 'SingleStack' : self.clusterIP == 'None' && !has(self.selector))
    field: ipFamilyPolicy
    message: set it to PreferDualStack or RequireDualStack to have two families
    with: {clusterIP: None, ipFamilies: [IPv4, IPv6]}
    accept: [{selector: {}}, {ipFamilyPolicy: PreferDualStack}]
    reject: [{selector: {app: web}}, {ipFamilyPolicy: SingleStack}, {clusterIP: null}]
