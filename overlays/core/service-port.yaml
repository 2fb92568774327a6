# Upstream: pkg/apis/core/validation/validation.go: validateService, validateServicePort
version: 1
topic: service
type: core.v1.ServicePort
sample: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
# nodePort has no bounds here: the server leaves them to its allocator, whose range is the cluster's choice.
fields:
  name: {format: dns-label}
  port: {required: true, format: port-number}
  protocol: {default: TCP, enum: [TCP, UDP, SCTP]}
  targetPort: {format: port-number-or-name}
  appProtocol:
    format: qualified-name
    meanings:
      kubernetes.io/h2c: HTTP/2 without TLS
      kubernetes.io/ws: WebSocket without TLS
      kubernetes.io/wss: WebSocket over TLS
---
type: core.v1.ServiceSpec
fields:
  ports:
    - unique: [name]
      id: service/port-names-unique
      accept: [[{name: a, port: 80}, {name: b, port: 81}]]
      reject: [[{name: a, port: 80}, {name: a, port: 80}]]
rules:
  - id: service/port-names-required
    rule: size(self.ports) <= 1 || self.ports.all(p, has(p.name))
    field: ports
    message: ports that each have a name, when there are several
    accept: [{ports: [{name: a, port: 80}, {name: b, port: 81}]}]
    reject: [{ports: [{name: a, port: 80}, {port: 81}]}, {ports: [{name: "", port: 80}, {name: b, port: 81}]}]
  - id: service/node-port-not-on-cluster-ip
    rule: self.type != 'ClusterIP' || self.ports.all(p, !has(p.nodePort))
    field: ports
    message: ports without nodePort, unless type is NodePort or LoadBalancer
    onUpdate: skip
    accept: [{type: NodePort, ports: [{port: 80, nodePort: 30080}]}, {ports: [{port: 80, nodePort: 0}]}]
    reject: [{ports: [{port: 80, nodePort: 30080}]}]
  - id: service/ports-unique
    rule: self.ports.all(p, self.ports.exists_one(q, q.port == p.port && q.protocol == p.protocol))
    field: ports
    message: ports that differ in port or protocol
    inexpressible: compares list items
    accept: [{ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}]
    reject: [{ports: [{name: a, port: 53}, {name: b, port: 53}]}]
  - id: service/node-ports-unique
    rule: self.ports.all(p, !has(p.nodePort) || self.ports.exists_one(q, q.nodePort == p.nodePort && q.protocol == p.protocol))
    field: ports
    message: ports that differ in nodePort or protocol
    inexpressible: compares list items
    with: {type: NodePort}
    accept: [{ports: [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30081}]}]
    reject: [{ports: [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30080}]}]
