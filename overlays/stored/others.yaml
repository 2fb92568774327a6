# Upstream: pkg/apis/{apps,batch,core,networking,resource}/v1/defaults.go, pkg/registry/batch/job/strategy.go
# Values that depend on another field. These replace what overlays/generated/stored.yaml says.
version: 1
type: meta.v1.LabelSelector
within: [batch/Job]
fields:
  matchLabels: {filled: false}
---
kind: batch/Job
fields:
  spec.podReplacementPolicy: {filled: "has(self.podFailurePolicy) ? 'Failed' : 'TerminatingOrFailed'"}
  spec.backoffLimit: {filled: "has(self.backoffLimitPerIndex) ? 2147483647 : 6"}
  spec.completions: {filled: "has(self.parallelism) ? null : 1"}
  spec.selector: {filled: true}
  spec.selector.matchLabels: {filled: "object.spec.manualSelector ? null : unknown"}
  spec.template.metadata.labels:
    filled: >-
      has(object.spec.manualSelector) && object.spec.manualSelector ? null : {'job-name': unknown, 'controller-uid': unknown,
      'batch.kubernetes.io/job-name': unknown, 'batch.kubernetes.io/controller-uid': unknown}
---
kind: [batch/Job, core/ReplicationController]
fields:
  metadata.labels: {filled: "has(self.labels) ? null : unknown"}
---
type: [resource.v1*.DeviceSubRequest, resource.v1*.ExactDeviceRequest]
fields:
  count: {filled: "self.allocationMode in ['', 'ExactCount'] ? 1 : null"}
---
type: resource.v1beta1.DeviceRequest
fields:
  allocationMode: {filled: "has(self.deviceClassName) ? 'ExactCount' : null"}
  count: {filled: "has(self.deviceClassName) && self.allocationMode in ['', 'ExactCount'] ? 1 : null"}
---
type: storage.v1.CSIDriverSpec
fields:
  volumeLifecycleModes: {filled: "has(self.volumeLifecycleModes) ? null : ['Persistent']"}
---
type: core.v1.ScaleIOPersistentVolumeSource
fields:
  fsType: {filled: "'xfs'"}
  storageMode: {filled: "'ThinProvisioned'"}
---
type: core.v1.ReplicationControllerSpec
fields:
  selector: {filled: "has(self.selector) ? null : self.template.metadata.labels"}
---
# Only a strategy without a type gets a rollingUpdate, and an unset type reads as its default here.
type: apps.v1.StatefulSetUpdateStrategy
fields:
  rollingUpdate: {filled: "self.type != 'RollingUpdate' ? null : selfIsWritten ? unknown : {}"}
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
# Once it is stored, it wins over a list that starts otherwise.
type: core.v1.NodeSpec
fields:
  podCIDR: {filled: "has(self.podCIDRs) ? self.podCIDRs[0] : null"}
---
type: core.v1.ServicePort
fields:
  targetPort: {filled: self.port, rewritten: false}
---
type: networking.v1.NetworkPolicySpec
fields:
  policyTypes: {filled: "has(self.policyTypes) ? null : has(self.egress) ? ['Ingress', 'Egress'] : ['Ingress']"}
---
# Go writes each of these as null when it is unset, and a policy sees that null.
type: storage.v1.CSINodeDriver
fields:
  topologyKeys: {filled: "forPolicy ? unknown : null"}
---
type: core.v1.ProjectedVolumeSource
fields:
  sources: {filled: "forPolicy ? unknown : null"}
---
type: core.v1.AzureFilePersistentVolumeSource
fields:
  secretNamespace: {filled: "forPolicy ? unknown : null"}
---
type: [core.v1.TypedLocalObjectReference, core.v1.TypedObjectReference]
fields:
  apiGroup: {filled: "forPolicy ? unknown : null"}
---
type: batch.v1.PodFailurePolicy
fields:
  rules: {filled: "forPolicy ? unknown : null"}
---
type: resource.v1*.DeviceClaim
fields:
  requests: {filled: "forPolicy ? unknown : null"}
---
type: core.v1.ResourceFieldSelector
fields:
  divisor: {filled: "'0'"}
