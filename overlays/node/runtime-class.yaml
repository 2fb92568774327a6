# Upstream: pkg/apis/node/validation/validation.go: ValidateRuntimeClass, validateScheduling
version: 1
topic: runtime-class
kind: node.k8s.io/v1/RuntimeClass
sample: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: runsc}
fields:
  handler: {required: true, format: dns-label}
---
type: node.v1.Scheduling
at: scheduling
fields:
  nodeSelector: {use: [labels]}
  tolerations:
    unique: [key, operator, value, effect]
    accept: [[{key: a}, {key: a, operator: Equal}]]
    reject: [[{key: a}, {key: a}]]
---
type: node.v1.Overhead
path: podFixed
at: overhead.podFixed
with: {cpu: 1}
use: [compute-resources, whole-hugepages]
---
type: node.v1.Overhead
at: overhead
rules:
  - id: runtime-class/hugepages-need-cpu-or-memory
    rule: "'cpu' in self.podFixed || 'memory' in self.podFixed || self.podFixed.all(k, !k.startsWith('hugepages-'))"
    field: podFixed
    message: without hugepages unless it has cpu or memory too
    accept: [{podFixed: {hugepages-2Mi: 2Mi, memory: 1Gi}}]
    reject: [{podFixed: {hugepages-2Mi: 2Mi}}]
