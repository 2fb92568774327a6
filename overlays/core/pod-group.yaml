# Upstream: pkg/apis/core/validation/validation.go: validateWorkloadReference, validateSchedulingGroup
# The group that a pod is scheduled with.
version: 1
topic: pod-group
type: core.v1.WorkloadReference
gateOn: GenericWorkload
until: "1.35"
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.workloadRef
with: {name: training, podGroup: workers}
fields:
  name: {required: true, format: dns-subdomain}
  podGroup: {required: true, format: dns-label}
  podGroupReplicaKey: {format: dns-label}
---
type: core.v1.PodSchedulingGroup
gateOn: GenericWorkload
since: "1.36"
at: spec.schedulingGroup
with: {podGroupName: workers}
fields:
  podGroupName: {required: true, format: dns-subdomain}
