# Upstream: pkg/apis/scheduling/validation/validation.go: validateWorkloadSpec, validatePodGroupPolicy (1.35)
# The first design of a Workload, served by 1.35 alone.
version: 1
topic: workload
type: scheduling.v1alpha1.WorkloadSpec
since: "1.35"
sample:
  apiVersion: scheduling.k8s.io/v1alpha1
  kind: Workload
  metadata: {name: training}
  spec:
    controllerRef: {apiGroup: batch, kind: Job, name: training}
    podGroups: [{name: workers, policy: {gang: {minCount: 4}}}]
fields:
  controllerRef.apiGroup: {format: dns-subdomain}
  controllerRef.kind: {required: true, format: path-segment}
  controllerRef.name: {required: true, format: path-segment}
  podGroups: {required: true, maxItems: 8, unique: [name]}
  podGroups[].name: {required: true, format: dns-label}
---
type: scheduling.v1alpha1.PodGroupPolicy
since: "1.35"
fields:
  gang.minCount: {required: true, minimum: 1}
rules:
  - id: workload/one-policy
    exactlyOneOf: [basic, gang]
    accept: [{basic: {}, gang: null}]
    reject: [{basic: {}}, {gang: null}]
