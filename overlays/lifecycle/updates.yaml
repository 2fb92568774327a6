# Upstream: staging/src/k8s.io/api/lifecycle/v1alpha1/types.go: the +k8s:immutable tags
version: 1
topic: eviction
type: lifecycle.*.EvictionRequestSpec
since: "1.37"
sample:
  apiVersion: lifecycle.k8s.io/v1alpha1
  kind: EvictionRequest
  metadata: {name: web}
  spec:
    intent: Eviction
    requester: example.com/drain
    target: {pod: {name: web, uid: 0b6f3c1e-5a0d-4c7e-9f21-3d8a7e5b6c40}}
fields:
  requester: {immutable: true, reject: [example.com/other]}
  target: {immutable: true, reject: [{pod: {name: db, uid: 0b6f3c1e-5a0d-4c7e-9f21-3d8a7e5b6c40}}]}
---
type: lifecycle.*.EvictionSpec
since: "1.37"
sample:
  apiVersion: lifecycle.k8s.io/v1alpha1
  kind: Eviction
  metadata: {name: web}
  spec: {target: {pod: {name: web, uid: 0b6f3c1e-5a0d-4c7e-9f21-3d8a7e5b6c40}}}
fields:
  target: {immutable: true, reject: [{pod: {name: db, uid: 0b6f3c1e-5a0d-4c7e-9f21-3d8a7e5b6c40}}]}
