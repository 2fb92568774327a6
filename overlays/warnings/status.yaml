# Upstream: staging/src/k8s.io/api/core/v1/types.go: NodeSystemInfo, PodStatus
# What is deprecated in a status. The snapshot has no descriptions that could say so.
version: 1
topic: warning
type: core.v1.NodeSystemInfo
fields:
  kubeProxyVersion: {deprecated: ask kube-proxy itself for its version, since: "1.31"}
---
type: core.v1.PodStatus
fields:
  resize: {deprecated: read the conditions PodResizePending and PodResizeInProgress, since: "1.33"}
