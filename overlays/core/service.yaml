# Upstream: pkg/apis/core/validation/validation.go: validateService, validateServiceExternalTrafficPolicy
version: 1
topic: service
formats:
  external-name:
    pattern: ^(?&dns-label)([.](?&dns-label))*[.]?$
    message: a lower-case DNS name, which may end in a dot
    accept: [db, db.example, db.example.]
    reject: [DB.example, "db.example:80", db..example, ., ""]
---
type: core.v1.ServiceSpec
sample: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
fields:
  type:
    default: ClusterIP
    enum:
      ClusterIP: reachable inside the cluster only
      NodePort: also on a port of every node
      LoadBalancer: also through an external load balancer
      ExternalName: a DNS alias for externalName
    accept: [ClusterIP, NodePort, LoadBalancer]
  selector: {use: [labels]}
  externalIPs[]: {format: routable-ip}
  externalTrafficPolicy:
    enum: {Cluster: route to any endpoint, Local: route within the node and keep the client's address}
    with: {type: NodePort}
  internalTrafficPolicy:
    enum: {Cluster: route to any endpoint, Local: route within the node}
    gateOn: ServiceInternalTrafficPolicy
  sessionAffinity:
    default: None
    enum: {None: spread each client over all endpoints, ClientIP: keep each client on one endpoint}
  trafficDistribution:
    - {dropped: true, gateOff: ServiceTrafficDistribution}
    - {enum: {PreferClose: prefer the client's zone}, gateOn: ServiceTrafficDistribution, gateOff: PreferSameTrafficDistribution}
    - enum:
        PreferClose: the older name of PreferSameZone
        PreferSameZone: prefer the client's zone
        PreferSameNode: prefer the client's node
      gateOn: [ServiceTrafficDistribution, PreferSameTrafficDistribution]
rules:
  - id: service/ports-required
    rule: self.type == 'ExternalName' || self.clusterIP == 'None' || size(self.ports) > 0
    field: ports
    message: needed unless type is ExternalName or clusterIP is None
    onUpdate: skip
    accept:
      - {clusterIP: None, ports: []}
      - {clusterIP: None, clusterIPs: [None], ports: null}
      - {type: ExternalName, externalName: db.example}
      - {type: ExternalName, externalName: db.example, ports: null}
    reject: [{ports: null}, {ports: []}, {clusterIP: "", ports: []}, {clusterIPs: [None], ports: []}]
  - id: service/external-name-required
    rule: self.type != 'ExternalName' || has(self.externalName)
    field: externalName
    message: needed when type is ExternalName
    accept: [{type: ExternalName, externalName: db.example}]
    reject: [{type: ExternalName}, {type: ExternalName, externalName: ""}]
  - id: service/external-name-format
    rule: >-
      self.type != 'ExternalName' || !has(self.externalName)
      || self.externalName.is('external-name')
      && size(self.externalName) <= 254 && (size(self.externalName) < 254 || self.externalName.endsWith('.'))
    field: externalName
    message: a lower-case DNS name of at most 253 characters, without scheme or port
    with: {type: ExternalName}
    accept: [{externalName: db.example.}, {type: ClusterIP, externalName: not read}]
    reject: [{externalName: "https://db.example"}, {externalName: DB.example}, {externalName: .}]
  - id: service/external-traffic-policy-needs-exposure
    rule: >-
      !has(self.externalTrafficPolicy) || self.type in ['NodePort', 'LoadBalancer']
      || self.type == 'ClusterIP' && has(self.externalIPs)
    field: externalTrafficPolicy
    message: unset unless type is NodePort or LoadBalancer, or ClusterIP with externalIPs
    since: "1.29"
    with: {externalTrafficPolicy: Local}
    accept: [{type: NodePort}, {externalIPs: [192.0.2.1]}]
    reject: [{type: ClusterIP}, {type: ExternalName, externalName: db.example, externalIPs: [192.0.2.1]}]
  - id: service/external-traffic-policy-needs-exposure
    rule: "!has(self.externalTrafficPolicy) || self.type in ['NodePort', 'LoadBalancer']"
    field: externalTrafficPolicy
    message: unset unless type is NodePort or LoadBalancer
    until: "1.25"
    with: {externalTrafficPolicy: Local}
    accept: [{type: NodePort}]
    reject: [{externalIPs: [192.0.2.1]}]
  # Without ClientIP affinity the server discards the whole config.
  - id: service/session-affinity-timeout
    rule: >-
      self.sessionAffinity != 'ClientIP' || !has(self.sessionAffinityConfig.clientIP.timeoutSeconds)
      || self.sessionAffinityConfig.clientIP.timeoutSeconds >= 1
      && self.sessionAffinityConfig.clientIP.timeoutSeconds <= 86400
    field: sessionAffinityConfig
    message: a config whose clientIP.timeoutSeconds is from 1 to 86400
    with: {sessionAffinity: ClientIP}
    accept:
      - {sessionAffinityConfig: {clientIP: {}}}
      - {sessionAffinityConfig: {clientIP: {timeoutSeconds: 86400}}}
      - {sessionAffinity: None, sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}}
    reject:
      - {sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}}
      - {sessionAffinityConfig: {clientIP: {timeoutSeconds: 86401}}}
---
kind: core/Service
path: metadata
rules:
  - id: service/topology-annotations-agree
    rule: >-
      !('service.kubernetes.io/topology-mode' in self.annotations)
      || !('service.kubernetes.io/topology-aware-hints' in self.annotations)
      || self.annotations['service.kubernetes.io/topology-mode'] == self.annotations['service.kubernetes.io/topology-aware-hints']
    field: annotations
    message: the same in topology-mode and topology-aware-hints
    inexpressible: compares two values
    spotChecks: 2
    since: "1.29"
    accept: [{annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Auto}}]
    reject: [{annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: auto}}]
  - id: service/topology-annotations-both-auto
    rule: >-
      !('service.kubernetes.io/topology-mode' in self.annotations)
      || !('service.kubernetes.io/topology-aware-hints' in self.annotations)
      || (self.annotations['service.kubernetes.io/topology-mode'] == 'Auto')
      == (self.annotations['service.kubernetes.io/topology-aware-hints'] == 'Auto')
    field: annotations
    message: Auto in both topology-mode and topology-aware-hints, or in neither
    partOf: service/topology-annotations-agree
    since: "1.29"
    accept: [{annotations: {service.kubernetes.io/topology-mode: Auto}}]
    reject: [{annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Disabled}}]
