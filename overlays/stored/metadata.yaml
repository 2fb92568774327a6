# Upstream: staging/src/k8s.io/apiserver/pkg/registry/rest/meta.go: FillObjectMetaSystemFields, WipeObjectMetaSystemFields
# Upstream: staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go: Store.create
# What a policy sees of metadata and status, for every kind. overlays/generated/stored.yaml has the built-in kinds' own fields.
version: 1
kind: ["@builtin", "@custom", "@aggregated"]
fields:
  metadata.name: {filled: true}
  metadata.uid: {rewritten: true}
  metadata.selfLink: {rewritten: true}
  metadata.generation: {rewritten: true}
  metadata.managedFields: {rewritten: true}
  metadata.creationTimestamp: {rewritten: true}
  metadata.deletionTimestamp: {rewritten: true}
  metadata.deletionGracePeriodSeconds: {rewritten: true}
---
kind: "@namespaced"
fields:
  metadata.namespace: {filled: true}
---
kind: "@cluster"
fields:
  metadata.namespace: {rewritten: true}
---
kind: "@builtin"
fields:
  status: {rewritten: true}
---
kind: core/Namespace
fields:
  metadata.labels: {filled: "{'kubernetes.io/metadata.name': self.name}", rewritten: false}
---
# Only annotations of its own that are long obsolete are taken out.
kind: [apps/Deployment, autoscaling/v2/HorizontalPodAutoscaler]
fields:
  metadata.annotations: {rewritten: false}
---
kind: apps/DaemonSet
fields:
  metadata.annotations: {filled: "{'deprecated.daemonset.template.generation': '1'}"}
