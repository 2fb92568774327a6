# Upstream: pkg/apis/core/validation/validation.go: validateService, validateLoadBalancerClassField
version: 1
topic: service
formats:
  # The format cidr, repeated. The server trims Unicode white space, for which [^!-~] stands.
  cidr-list:
    pattern: ^[^!-~]*(((([0-9A-Fa-f]+:){6}|(([0-9A-Fa-f]+:){1,5}|:):([0-9A-Fa-f]+:){0,5})?(0*(1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])\.){3}0*(1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])|([0-9A-Fa-f]+:){7}[0-9A-Fa-f]+|(([0-9A-Fa-f]+:){1,7}|:)(:|(:[0-9A-Fa-f]+){1,7}))/0*([0-9]?[0-9]|1[01][0-9]|12[0-8])[^!-~]*(,[^!-~]*|$))*$
    notPattern: '[1-9A-Fa-f][0-9A-Fa-f]{4}|[0-9A-Fa-f]([^:,]*:){7}([^:,]*:[^:/]|[0-9]+\.)|(^|,)[^:,]*/0*(3[3-9]|[4-9][0-9]|1[0-9]{2})|,[^!-~]*$'
    message: CIDR ranges with commas between them
    inexpressible: a non-ASCII character passes for white space
    accept: [10.9.8.0/24, " 10.9.8.0/24 "]
    reject: [10.9.8.0, 10.9.8.0/33, "10.9.8.0/24,"]
  padded-cidr:
    format: cidr-list
    notPattern: ',|^[^!-~]*$'
    message: a CIDR range, such as 10.9.8.0/24 or 2001:db8::/64
    accept: [10.9.8.0/24, " 2001:db8::/64 "]
    reject: [10.9.8.0, 10.9.8.0/33, "10.9.8.0/24,10.9.9.0/24", ""]
---
type: core.v1.ServiceSpec
sample: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
fields:
  loadBalancerClass: {format: qualified-name}
  loadBalancerSourceRanges[]: {format: padded-cidr}
  loadBalancerIP: {deprecated: use the annotation that your load balancer documents}
  healthCheckNodePort: {format: port-number, with: {externalTrafficPolicy: Local}, accept: [0, 30900]}
rules:
  - id: service/load-balancer-class-needs-type
    rule: "!has(self.loadBalancerClass) || self.type == 'LoadBalancer'"
    field: loadBalancerClass
    message: unset unless type is LoadBalancer
    accept: [{loadBalancerClass: example.com/lb}]
    reject: [{loadBalancerClass: example.com/lb, type: NodePort}]
  - id: service/source-ranges-need-type
    rule: "!has(self.loadBalancerSourceRanges) || self.type == 'LoadBalancer'"
    field: loadBalancerSourceRanges
    message: unset unless type is LoadBalancer
    accept: [{loadBalancerSourceRanges: [], type: ClusterIP}]
    reject: [{loadBalancerSourceRanges: [10.9.8.0/24], type: ClusterIP}]
  - id: service/allocate-node-ports-needs-type
    rule: "!has(self.allocateLoadBalancerNodePorts) || self.type == 'LoadBalancer'"
    field: allocateLoadBalancerNodePorts
    message: unset unless type is LoadBalancer
    accept: [{allocateLoadBalancerNodePorts: false}]
    reject: [{allocateLoadBalancerNodePorts: false, type: NodePort}]
  - id: service/health-check-port-needs-local
    rule: "!has(self.healthCheckNodePort) || self.type == 'LoadBalancer' && self.externalTrafficPolicy == 'Local'"
    field: healthCheckNodePort
    message: unset unless type is LoadBalancer and externalTrafficPolicy is Local
    with: {healthCheckNodePort: 30900}
    accept: [{externalTrafficPolicy: Local}]
    reject: [{externalTrafficPolicy: Cluster}, {externalTrafficPolicy: Local, type: NodePort}]
---
kind: core/Service
rules:
  - id: service/source-ranges-annotation-needs-type
    rule: >-
      !('service.beta.kubernetes.io/load-balancer-source-ranges' in self.metadata.annotations)
      || self.spec.type == 'LoadBalancer'
    field: metadata
    message: without the load-balancer-source-ranges annotation, unless type is LoadBalancer
    with: {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 10.9.8.0/24}}}
    accept: [{spec: {type: LoadBalancer}}]
    reject: [{spec: {type: ClusterIP}}]
  - id: service/source-ranges-annotation-format
    rule: >-
      has(self.spec.loadBalancerSourceRanges)
      || self.metadata.annotations['service.beta.kubernetes.io/load-balancer-source-ranges'].is('cidr-list')
    field: metadata
    message: annotated with comma-separated CIDR ranges in load-balancer-source-ranges
    onUpdate: ratchet
    accept:
      - {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.9.8.0/24, 2001:db8::/64"}}}
      - {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: " "}}}
      - metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: not read}}
        spec: {loadBalancerSourceRanges: [10.9.8.0/24]}
    reject: [{metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 10.9.8.0}}}]
