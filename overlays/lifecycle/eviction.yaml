# Upstream: staging/src/k8s.io/apimachinery/pkg/api/validate/strfmt.go: UUID, PrefixedLabelKey
# Upstream: pkg/apis/lifecycle/v1alpha1: ValidateCustom_EvictionRequestSpec_Requester
version: 1
topic: eviction
type: [lifecycle.*.EvictionRequestPodReference, lifecycle.*.EvictionPodReference]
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
  uid:
    id: eviction/pod-uid
    pattern: ^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$
    message: the pod's UID, in lower case and with its dashes
    accept: [00000000-0000-0000-0000-00000000000a]
    reject: [web, 00000000-0000-0000-0000-00000000000A, 0000000000000000000000000000000a]
---
type: lifecycle.*.EvictionRequestSpec
since: "1.37"
fields:
  requester:
    - {id: eviction/requester, format: qualified-name, accept: [example.com/Drain]}
    - id: eviction/requester-domain
      pattern: /
      notPattern: ^([^/]*\.)?(k8s|kubernetes)\.io/
      message: a name with a domain outside k8s.io and kubernetes.io, as in example.com/drain
      accept: [x-k8s.io/drain]
      reject: [drain, k8s.io/drain, node.kubernetes.io/drain]
