# Upstream: pkg/apis/core/validation/validation.go: ValidateServiceUpdate, validateUpgradeDowngradeClusterIPs,
#   validateUpgradeDowngradeIPFamilies, validateLoadBalancerClassField, validateServiceExternalTrafficFieldsUpdate
# Upstream: pkg/registry/core/service/storage: patchAllocatedValues, normalizeClusterIPs, initIPFamilyFields
# Upstream: pkg/registry/core/service/strategy.go: dropTypeDependentFields
# An address or a port that the new manifest leaves out is kept. One that the earlier manifest left to the server is unknown,
# so any may be written in its place.
version: 1
topic: service
type: core.v1.ServiceSpec
sample: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
fields:
  clusterIP:
    immutable: >-
      self.type != 'ExternalName' && oldSelf.type != 'ExternalName' && has(self.clusterIP) && has(oldSelf.clusterIP)
    message: unless type is or was ExternalName
    from: None
    accept: [None, null, ""]
    reject: [10.96.0.9]
  loadBalancerClass:
    immutable: self.type == 'LoadBalancer' && oldSelf.type == 'LoadBalancer'
    message: while type is LoadBalancer
    with: {type: LoadBalancer}
    from: example.com/internal
    accept: [example.com/internal]
    reject: [example.com/public, null]
  healthCheckNodePort:
    immutable: "[self, oldSelf].all(s, s.type == 'LoadBalancer' && s.externalTrafficPolicy == 'Local' && has(s.healthCheckNodePort))"
    message: while type is LoadBalancer and externalTrafficPolicy is Local
    with: {type: LoadBalancer, externalTrafficPolicy: Local}
    from: 30011
    accept: [30011, null]
    reject: [30012]
rules:
  - id: service/stays-with-address
    rule: self.clusterIP != 'None' || has(oldSelf.clusterIP) || 'ExternalName' in [self.type, oldSelf.type]
    field: clusterIP
    message: unset, since a Service that has an address cannot become headless
    accept: [{}]
    reject: [{clusterIP: None}, {clusterIP: None, clusterIPs: [None]}]
  - id: service/stays-headless
    rule: oldSelf.clusterIP != 'None' || has(self.clusterIP) || !(self.type in ['NodePort', 'LoadBalancer'])
    field: type
    message: ClusterIP or ExternalName, since a headless Service stays headless even without clusterIP
    from: {clusterIP: None}
    accept: [{}, {type: ExternalName, externalName: db.example}]
    reject: [{type: NodePort}, {type: LoadBalancer}]
  - id: service/cluster-ips-stay
    rule: >-
      'ExternalName' in [self.type, oldSelf.type] || !has(self.clusterIPs) ||
      (has(self.clusterIP) || (has(oldSelf.clusterIP) ? self.clusterIPs[0] == oldSelf.clusterIP : !('None' in self.clusterIPs))) &&
      (size(self.clusterIPs) < 2 || size(oldSelf.clusterIPs) < 2 || self.clusterIPs[1] == oldSelf.clusterIPs[1])
    field: clusterIPs
    message: the addresses that the Service already has
    from: {clusterIP: None}
    accept: [{clusterIPs: [None]}]
    reject: [{clusterIPs: [10.96.0.9]}]
  - id: service/first-family-stays
    rule: >-
      'ExternalName' in [self.type, oldSelf.type] || oldSelf.clusterIP == 'None' || !has(self.ipFamilies) ||
      (has(oldSelf.ipFamilies) ? self.ipFamilies[0] == oldSelf.ipFamilies[0]
      : !has(oldSelf.clusterIP) || (self.ipFamilies[0] == 'IPv4') == oldSelf.clusterIP.is('ipv4-family'))
    field: ipFamilies
    message: a list that starts with the family of the address that the Service already has
    from: {ipFamilies: [IPv4]}
    accept: [{}, {ipFamilies: [IPv4]}]
    reject: [{ipFamilies: [IPv6]}]
  # A headless Service without a selector gets both families on any cluster, even if its manifest lists one.
  - id: service/second-family-needs-release
    rule: >-
      self.type == 'ExternalName' || self.ipFamilyPolicy == 'SingleStack' || oldSelf.ipFamilyPolicy == 'SingleStack' ||
      (size(self.ipFamilies) != 1 || size(oldSelf.ipFamilies) < 2 && (oldSelf.clusterIP != 'None' || has(oldSelf.selector))) &&
      (size(self.clusterIPs) != 1 || size(oldSelf.clusterIPs) < 2)
    field: ipFamilyPolicy
    message: must be SingleStack to give up the second family
    with: {clusterIP: None, selector: null}
    from: {ipFamilies: [IPv4, IPv6]}
    accept: [{ipFamilies: [IPv4], ipFamilyPolicy: SingleStack}]
    reject: [{ipFamilies: [IPv4]}, {ipFamilies: [IPv4], ipFamilyPolicy: PreferDualStack}]
  # These two stand in for rules of a create.
  - id: service/ports-required-on-update
    rule: self.type == 'ExternalName' || self.clusterIP == 'None' || oldSelf.clusterIP == 'None' || size(self.ports) > 0
    field: ports
    message: needed unless type is ExternalName or the Service is headless
    accept: [{type: ExternalName, externalName: db.example, ports: null}]
    reject: [{ports: null}]
  - id: service/node-port-not-added-on-cluster-ip
    rule: >-
      self.type != 'ClusterIP' || self.ports.all(p, !has(p.nodePort) ||
      oldSelf.type in ['NodePort', 'LoadBalancer'] && oldSelf.ports.exists(old, !has(old.nodePort) || old.nodePort == p.nodePort))
    field: ports
    message: ports without nodePort, unless type is NodePort or LoadBalancer
    from: {type: NodePort, ports: [{port: 80, nodePort: 30013}]}
    accept: [{ports: [{port: 80, nodePort: 30013}]}]
    reject: [{ports: [{port: 80, nodePort: 30014}]}]
---
# When the type changes, the server discards each field that the new type has no use for, provided that it is unchanged.
type: core.v1.ServiceSpec
fields:
  clusterIP:
    uncheckedOnUpdate: >-
      oldSelf.type != 'ExternalName' && (!has(self.clusterIP) || self.type == 'ExternalName' &&
      (has(oldSelf.clusterIP) ? self.clusterIP == oldSelf.clusterIP : self.clusterIP.is('ip')))
  ipFamilies:
    uncheckedOnUpdate: >-
      oldSelf.type != 'ExternalName' && self.type == 'ExternalName' &&
      (!has(oldSelf.ipFamilies) && self.ipFamilies.all(f, f in ['IPv4', 'IPv6']) || self.ipFamilies == oldSelf.ipFamilies)
  # Besides, an unset policy is the stored one, and SingleStack cuts an unchanged list of two down to one.
  ipFamilyPolicy:
    uncheckedOnUpdate: >-
      oldSelf.type != 'ExternalName' &&
      [has(oldSelf.ipFamilyPolicy) ? oldSelf.ipFamilyPolicy : oldSelf.clusterIP == 'None' && !has(oldSelf.selector) ? 'RequireDualStack' : 'SingleStack']
      .all(stored, self.type == 'ExternalName' ? self.ipFamilyPolicy == stored
      : stored != 'SingleStack' && (!has(self.ipFamilyPolicy) || self.ipFamilyPolicy == 'SingleStack'))
  externalTrafficPolicy:
    uncheckedOnUpdate: >-
      (oldSelf.type in ['NodePort', 'LoadBalancer'] || oldSelf.type == 'ClusterIP' && has(oldSelf.externalIPs)) &&
      self.externalTrafficPolicy == (has(oldSelf.externalTrafficPolicy) ? oldSelf.externalTrafficPolicy : 'Cluster')
  healthCheckNodePort:
    uncheckedOnUpdate: >-
      oldSelf.type == 'LoadBalancer' && oldSelf.externalTrafficPolicy == 'Local' &&
      (has(oldSelf.healthCheckNodePort) ? self.healthCheckNodePort == oldSelf.healthCheckNodePort : self.healthCheckNodePort.is('port-number'))
  allocateLoadBalancerNodePorts:
    uncheckedOnUpdate: >-
      oldSelf.type == 'LoadBalancer' &&
      self.allocateLoadBalancerNodePorts == (!has(oldSelf.allocateLoadBalancerNodePorts) || oldSelf.allocateLoadBalancerNodePorts)
  loadBalancerClass:
    uncheckedOnUpdate: has(oldSelf.loadBalancerClass) && self.loadBalancerClass == oldSelf.loadBalancerClass
  # The examples of all that.
  type:
    - {with: {externalTrafficPolicy: Local}, from: NodePort, accept: [ClusterIP]}
    - {with: {externalTrafficPolicy: Local, healthCheckNodePort: 30015}, from: LoadBalancer, accept: [NodePort]}
    - {with: {loadBalancerClass: example.com/internal, allocateLoadBalancerNodePorts: false}, from: LoadBalancer, accept: [ClusterIP]}
    - with: {externalName: db.example, clusterIP: None, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack}
      from: ClusterIP
      accept: [ExternalName]
