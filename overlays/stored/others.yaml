# Upstream: pkg/apis/{apps,batch,core,networking,resource}/v1/defaults.go, pkg/registry/batch/job/strategy.go
# Values that depend on another field. These replace what overlays/generated/stored.yaml says.
version: 1
kind: batch/Job
fields:
  spec.podReplacementPolicy: {filled: "has(self.podFailurePolicy) ? 'Failed' : 'TerminatingOrFailed'"}
  spec.backoffLimit: {filled: "has(self.backoffLimitPerIndex) ? 2147483647 : 6"}
  spec.completions: {filled: "has(self.parallelism) ? unknown : 1"}
  spec.selector: {filled: true}
  spec.template.metadata.labels:
    filled: >-
      has(object.spec.manualSelector) && object.spec.manualSelector ? null : {'job-name': unknown, 'controller-uid': unknown,
      'batch.kubernetes.io/job-name': unknown, 'batch.kubernetes.io/controller-uid': unknown}
---
kind: [batch/Job, core/ReplicationController]
fields:
  metadata.labels: {filled: "has(self.labels) ? null : unknown"}
---
type: resource.v1*.DeviceSubRequest
fields:
  count: {filled: true}
---
type: [core.v1.TypedLocalObjectReference, core.v1.TypedObjectReference]
fields:
  kind: {filled: true}
  name: {filled: true}
---
type: [apps.v1.DeploymentStrategy, apps.v1.DaemonSetUpdateStrategy]
fields:
  rollingUpdate: {filled: "self.type in ['', 'RollingUpdate'] ? {} : null"}
---
type: core.v1.ServicePort
fields:
  targetPort: {filled: self.port, rewritten: false}
---
type: networking.v1.NetworkPolicySpec
fields:
  policyTypes: {filled: "has(self.policyTypes) ? null : has(self.egress) ? ['Ingress', 'Egress'] : ['Ingress']"}
