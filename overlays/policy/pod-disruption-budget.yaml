# Upstream: pkg/apis/policy/validation/validation.go: ValidatePodDisruptionBudgetSpec
version: 1
topic: pod-disruption-budget
type: policy.v1.PodDisruptionBudgetSpec
sample: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}}}
fields:
  minAvailable: {format: int-or-percent-to-100}
  maxUnavailable: {format: int-or-percent-to-100}
  unhealthyPodEvictionPolicy:
    - {dropped: true, enum: open, gateOff: PDBUnhealthyPodEvictionPolicy}
    - enum:
        IfHealthyBudget: evict unready pods only while the budget is met
        AlwaysAllow: evict unready pods at any time
      gateOn: PDBUnhealthyPodEvictionPolicy
rules:
  - id: pod-disruption-budget/min-or-max
    atMostOneOf: [minAvailable, maxUnavailable]
    accept: [{minAvailable: 1}, {maxUnavailable: 0}]
    reject: [{minAvailable: 1, maxUnavailable: 0}]
