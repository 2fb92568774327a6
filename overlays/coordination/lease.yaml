# Upstream: pkg/apis/coordination/validation/validation.go: ValidateLeaseSpec
version: 1
topic: lease
type: coordination.v1.LeaseSpec
sample: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}, spec: {holderIdentity: web-0}}
fields:
  leaseDurationSeconds: {minimum: 1}
  leaseTransitions: {minimum: 0}
  strategy: {dropped: true, gateOff: CoordinatedLeaderElection}
  preferredHolder: {dropped: true, gateOff: CoordinatedLeaderElection}
