# Upstream: pkg/api/service/warnings.go: GetWarningsForService
# Upstream: pkg/registry/{networking/ingress,discovery/endpointslice}/strategy.go: WarningsOnCreate
# What is ignored or outdated in a Service, an Ingress or an EndpointSlice.
version: 1
topic: warning
type: core.v1.ServiceSpec
sample: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
fields:
  externalIPs: {deprecated: use a LoadBalancer Service or a Gateway, since: "1.36"}
rules:
  - id: warning/unused-external-name
    severity: warning
    rule: "!has(self.externalName) || self.type == 'ExternalName'"
    field: externalName
    message: unset unless type is ExternalName, since it is ignored
    since: "1.28"
    with: {externalName: db.example}
    accept: [{type: ExternalName}]
    reject: [{}, {type: NodePort}]
  - id: warning/external-name-external-ips
    severity: warning
    rule: "!has(self.externalIPs) || self.type != 'ExternalName'"
    field: externalIPs
    message: unset when type is ExternalName, since it is ignored
    since: "1.28"
    with: {type: ExternalName, externalName: db.example}
    accept: [{externalIPs: []}]
    reject: [{externalIPs: [192.0.2.1]}]
  - id: warning/headless-external-ips
    severity: warning
    rule: "!has(self.externalIPs) || self.clusterIP != 'None'"
    field: externalIPs
    message: unset when clusterIP is None, since it is ignored
    since: "1.34"
    with: {clusterIP: None}
    accept: [{externalIPs: []}]
    reject: [{externalIPs: [192.0.2.1]}]
  - id: warning/headless-load-balancer-ip
    severity: warning
    rule: "!has(self.loadBalancerIP) || self.clusterIP != 'None'"
    field: loadBalancerIP
    message: unset when clusterIP is None, since it is ignored
    since: "1.34"
    with: {loadBalancerIP: 192.0.2.1}
    accept: [{type: LoadBalancer}]
    reject: [{clusterIP: None}]
  - id: warning/headless-session-affinity
    severity: warning
    rule: self.clusterIP != 'None' || self.sessionAffinity != 'ClientIP'
    field: sessionAffinity
    message: unset when clusterIP is None, since it is ignored
    since: "1.34"
    accept: [{sessionAffinity: ClientIP}, {clusterIP: None, sessionAffinity: None}]
    reject: [{clusterIP: None, sessionAffinity: ClientIP}]
---
type: core.v1.ServiceSpec
path: trafficDistribution
at: spec.trafficDistribution
since: "1.35"
rules:
  - id: warning/prefer-close
    severity: warning
    rule: self != 'PreferClose'
    message: PreferSameZone, which is the new name of PreferClose
    accept: [PreferSameZone]
    reject: [PreferClose]
---
kind: core/Service
path: metadata.annotations
at: metadata.annotations
since: "1.27"
rules:
  - id: warning/topology-hints-annotation
    severity: warning
    rule: self.all(k, k != 'service.kubernetes.io/topology-aware-hints')
    message: replaced by the annotation service.kubernetes.io/topology-mode
    accept: [{service.kubernetes.io/topology-mode: Auto}]
    reject: [{service.kubernetes.io/topology-aware-hints: auto}]
---
kind: networking.k8s.io/Ingress
since: "1.27"
sample:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web}
  spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
rules:
  - id: warning/ingress-class-annotation
    severity: warning
    rule: has(self.spec.ingressClassName) || self.metadata.annotations.all(k, k != 'kubernetes.io/ingress.class')
    message: must be replaced by spec.ingressClassName
    accept:
      - spec: {ingressClassName: public}
      - {metadata: {annotations: {kubernetes.io/ingress.class: public}}, spec: {ingressClassName: public}}
    reject: [{metadata: {annotations: {kubernetes.io/ingress.class: public}}}]
---
kind: discovery.k8s.io/EndpointSlice
path: addressType
since: "1.27"
sample: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: web}, addressType: IPv4}
rules:
  - id: warning/fqdn-endpoints
    severity: warning
    rule: self != 'FQDN'
    message: IPv4 or IPv6, since FQDN is deprecated; a Service of type ExternalName can point at a name
    accept: [IPv4, IPv6]
    reject: [FQDN]
