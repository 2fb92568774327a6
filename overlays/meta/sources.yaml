# Upstream: staging/src/k8s.io/apimachinery/pkg/runtime/serializer/json/json.go: Serializer.Decode
# Upstream: staging/src/k8s.io/apiserver/pkg/registry/rest/create.go: BeforeCreate
# The spec requires fields that the server does not need, and lists enum values that it refuses.
version: 1
type: [io.k8s.api.*, io.k8s.apimachinery.*, io.k8s.apiextensions-apiserver.*, io.k8s.kube-aggregator.*]
ignore: [required, enum]
---
# A create discards status. The few kinds that keep it reach in with a path of their own.
kind: "@builtin"
fields:
  status: {unchecked: true}
