# Upstream: pkg/registry/core/service/strategy.go: dropServiceDisabledFields
# Upstream: pkg/apis/core/validation/conditional_validation.go: validateMixedProtocolLBService
# Parts of a Service that have long been on everywhere: what holds with their gates off.
version: 1
topic: service
type: core.v1.ServiceSpec
sample: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
fields:
  internalTrafficPolicy: {dropped: true, enum: open, gateOff: ServiceInternalTrafficPolicy}
rules:
  - id: service/load-balancer-one-protocol
    rule: self.type != 'LoadBalancer' || ['TCP', 'UDP', 'SCTP'].exists(protocol, self.ports.all(p, p.protocol == protocol))
    field: ports
    message: ports of one protocol when type is LoadBalancer
    onUpdate: ratchet
    gateOff: MixedProtocolLBService
    with: {ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}
    accept: [{type: NodePort}]
    reject: [{}]
