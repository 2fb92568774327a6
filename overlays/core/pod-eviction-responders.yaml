# Upstream: pkg/apis/core/v1: ValidateCustom_EvictionResponder_Name, ValidateCustom_EvictionResponder_Priority
# Upstream: pkg/apis/core/validation/validation.go: ValidatePodSpec
# What the declared rules leave out about the controllers that answer a pod's eviction.
version: 1
topic: eviction-responder
type: core.v1.EvictionResponder
gateOn: EvictionRequestAPI
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.evictionResponders[]
with: {name: example.com/drain, priority: 10000}
fields:
  name:
    - {format: qualified-name, accept: [example.com/Drain]}
    - pattern: /
      notPattern: ^([^/]*\.)?(k8s|kubernetes)\.io/
      id: eviction-responder/own-prefix
      message: a name with a prefix outside k8s.io and kubernetes.io, as in example.com/drain
      accept: [not-k8s.io/drain]
      reject: [drain, k8s.io/drain, a.kubernetes.io/drain]
rules:
  - id: eviction-responder/priority-not-reserved
    rule: "!has(self.priority) || self.priority < 0 || self.priority >= 1000"
    field: priority
    message: at least 1000, since Kubernetes keeps the lower ones for itself
    accept: [{priority: 1000}]
    reject: [{priority: 0}, {priority: 999}]
---
type: core.v1.PodSpec
gateOn: [EvictionRequestAPI, GenericWorkload]
rules:
  - id: eviction-responder/not-in-pod-group
    atMostOneOf: [evictionResponders, schedulingGroup]
    with: {schedulingGroup: {podGroupName: workers}}
    accept: [{evictionResponders: []}]
    reject: [{evictionResponders: [{name: example.com/drain, priority: 10000}]}]
