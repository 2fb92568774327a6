# Upstream: pkg/apis/coordination/validation/validation.go: ValidateLeaseCandidateSpecUpdate
# A Lease may change freely.
version: 1
topic: lease-candidate
type: coordination.*.LeaseCandidateSpec
sample:
  apiVersion: coordination.k8s.io/v1alpha2
  kind: LeaseCandidate
  metadata: {name: web-0}
  spec: {leaseName: leader, binaryVersion: 99.0.0, emulationVersion: 1.0.0, strategy: OldestEmulationVersion}
fields:
  leaseName: {immutable: true, reject: [other]}
