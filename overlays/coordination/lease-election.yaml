# Upstream: pkg/apis/coordination/validation/validation.go: ValidateLeaseSpec, ValidateCoordinatedLeaseStrategy
version: 1
topic: lease
type: coordination.v1.LeaseSpec
gateOn: CoordinatedLeaderElection
sample: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}, spec: {holderIdentity: web-0}}
fields:
  strategy:
    format: lease-strategy
    meanings: {OldestEmulationVersion: the candidate with the lowest emulation version leads}
rules:
  - id: lease/preferred-holder-needs-strategy
    rule: self.preferredHolder == '' || has(self.strategy)
    field: strategy
    message: needed with preferredHolder
    accept: [{preferredHolder: web-1, strategy: OldestEmulationVersion}, {preferredHolder: ""}]
    reject: [{preferredHolder: web-1}]
