# Upstream: pkg/apis/core/validation/validation.go: validatePodDNSConfig, validatePodHostNetworkDeps
# Host names, DNS and host ports.
version: 1
topic: dns
formats:
  dns-search-strict:
    pattern: ^(?&dns-subdomain)\.?$
    notPattern: ^.{253}[^.]
    maxLength: 254
    message: a lower-case domain of at most 253 characters
    accept: [example.com, example.com.]
    reject: [., _a.example.com, Example.com, a.., ""]
  dns-search:
    pattern: ^\.$|^_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?(\._?[a-z0-9]([-_a-z0-9]*[a-z0-9])?)*\.?$
    notPattern: ^.{253}[^.]
    maxLength: 254
    message: a lower-case domain of at most 253 characters, or a dot
    accept: [example.com, example.com., ., _a.b_c.com]
    reject: [a_, Example.com, a.., ""]
---
type: core.v1.PodSpec
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
fields:
  hostname: {format: dns-label}
  subdomain: {format: dns-label}
  hostnameOverride: {dropped: true, gateOff: HostnameOverride}
  dnsPolicy:
    default: ClusterFirst
    enum:
      ClusterFirst: ask the cluster's DNS, unless the pod is on the host network
      ClusterFirstWithHostNet: ask the cluster's DNS, on the host network too
      Default: use the node's DNS settings
      None: use dnsConfig alone
    with: {dnsConfig: {nameservers: [192.0.2.53]}}
rules:
  - id: dns/none-needs-nameservers
    rule: self.dnsPolicy != 'None' || has(self.dnsConfig.nameservers)
    field: dnsConfig
    message: needs nameservers when dnsPolicy is None
    with: {dnsPolicy: None}
    accept: [{dnsConfig: {nameservers: [192.0.2.53]}}]
    reject: [{}, {dnsConfig: {nameservers: []}}]
  - id: port/host-network-ports-match
    rule: "!self.hostNetwork || self.containers.all(c, c.ports.all(p, !has(p.hostPort) || p.hostPort == p.containerPort))"
    field: containers
    message: given hostPorts equal to their containerPorts on the host network
    inexpressible: compares two numbers
    spotChecks: 2
    with: {hostNetwork: true}
    accept: [{containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81}]}]}]
    reject: [{containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 81}]}]}]
  - id: port/host-ports-distinct
    rule: isDistinct(self.containers.map(c, c.ports).flatten().filter(p, has(p.hostPort)).map(p, [p.hostIP, p.hostPort, p.protocol]))
    field: containers
    message: given each hostPort once for a protocol and hostIP
    inexpressible: compares the ports of all containers
    accept: [{containers: [{name: app, image: app, ports: [{containerPort: 53, hostPort: 53}, {containerPort: 53, hostPort: 53, protocol: UDP}]}]}]
    reject: [{containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80}]}]}]
---
# On the host network each port of a Pod becomes a host port. In a template that waits until the Pod is made.
topic: port
kind: Pod
fields:
  spec:
    id: port/host-network-ports-repeated
    partOf: port/host-ports-distinct
    patch:
      if: {type: object, required: [hostNetwork], properties: {hostNetwork: {const: true}}}
      then:
        properties:
          containers: {items: {properties: {ports: {uniqueItems: true}}}}
          initContainers: {items: {properties: {ports: {uniqueItems: true}}}}
    accept: [{containers: [{name: app, image: app, ports: [{containerPort: 80}, {containerPort: 80}]}]}]
    reject: [{hostNetwork: true, containers: [{name: app, image: app, ports: [{containerPort: 80}, {containerPort: 80}]}]}]
---
topic: dns
type: core.v1.PodDNSConfig
at: spec.dnsConfig
fields:
  nameservers:
    maxItems: 3
    accept: [[192.0.2.1, 192.0.2.2, 192.0.2.3]]
    reject: [[192.0.2.1, 192.0.2.2, 192.0.2.3, 192.0.2.4]]
  nameservers[]: {format: ip}
  searches:
    - {maxItems: 6, gateOff: ExpandedDNSConfig, onUpdate: ratchet}
    - {maxItems: 32, gateOn: ExpandedDNSConfig}
  searches[]:
    - {format: dns-search-strict, gateOff: RelaxedDNSSearchValidation, onUpdate: ratchet}
    - {format: dns-search, gateOn: RelaxedDNSSearchValidation}
  options[].name: {required: true, accept: [ndots]}
with: {nameservers: [192.0.2.53], searches: [example.com], options: [{name: ndots}]}
rules:
  - id: dns/searches-length
    rule: size(self.searches.join(' ')) <= 2048
    field: searches
    message: at most 2048 characters in all, with a space between domains
    inexpressible: adds up the lengths of a list's items
    accept: [{searches: [a.example.com, b.example.com]}]
    reject:
      - searches:
          - &long aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
          - *long
          - *long
          - *long
          - *long
          - *long
          - *long
          - *long
          - *long
---
type: core.v1.HostAlias
at: spec.hostAliases[]
with: {ip: 192.0.2.1, hostnames: [db.example]}
fields:
  ip: {required: true, format: ip}
  hostnames[]: {format: dns-subdomain}
