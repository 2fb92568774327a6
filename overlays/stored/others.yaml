# Upstream: pkg/apis/batch/v1/defaults.go, pkg/apis/resource/v1/defaults.go, pkg/api/persistentvolumeclaim/util.go
# Values that depend on another field, though every object that the generator tries gets the same.
version: 1
kind: batch/Job
fields:
  spec.podReplacementPolicy: {filled: "has(self.podFailurePolicy) ? 'Failed' : 'TerminatingOrFailed'"}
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
