# Upstream: pkg/apis/flowcontrol/validation/validation.go: ValidatePriorityLevelConfigurationSpec
version: 1
topic: priority-level
type: flowcontrol.*.PriorityLevelConfigurationSpec
sample:
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata: {name: batch}
  spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}
fields:
  type:
    required: true
    enum: {Limited: requests share a limited number of seats, Exempt: requests never wait}
    accept: [Limited]
rules:
  - id: priority-level/limited-required
    rule: self.type != 'Limited' || has(self.limited)
    field: limited
    message: needed when type is Limited
    accept: [{}]
    reject: [{limited: null}]
  - id: priority-level/limited-forbidden
    rule: self.type != 'Exempt' || !has(self.limited)
    field: limited
    message: unset when type is Exempt
    accept: [{}]
    reject: [{type: Exempt}]
  - id: priority-level/exempt-forbidden
    rule: self.type != 'Limited' || !has(self.exempt)
    field: exempt
    message: unset when type is Limited
    accept: [{exempt: null}]
    reject: [{exempt: {}}]
---
type: flowcontrol.*.LimitedPriorityLevelConfiguration
fields:
  nominalConcurrencyShares:
    - {default: 30, minimum: 0, gateOn: ZeroLimitedNominalConcurrencyShares}
    - {default: 30, minimum: 1, gateOff: ZeroLimitedNominalConcurrencyShares, onUpdate: ratchet}
  lendablePercent: {minimum: 0, maximum: 100}
  borrowingLimitPercent: {minimum: 0}
---
type: [flowcontrol.v1beta1.LimitedPriorityLevelConfiguration, flowcontrol.v1beta2.LimitedPriorityLevelConfiguration]
given: {apiVersion: flowcontrol.apiserver.k8s.io/v1beta2}
fields:
  assuredConcurrencyShares: {default: 30, minimum: 1}
---
type: flowcontrol.*.ExemptPriorityLevelConfiguration
given: {metadata: {name: exempt}, spec: {type: Exempt, limited: null, exempt: {}}}
fields:
  nominalConcurrencyShares: {minimum: 0}
  lendablePercent: {minimum: 0, maximum: 100}
---
type: flowcontrol.*.LimitResponse
fields:
  type:
    required: true
    enum: {Queue: excess requests wait their turn, Reject: excess requests fail at once}
    accept: [Queue]
rules:
  - id: priority-level/queuing-required
    rule: self.type != 'Queue' || has(self.queuing)
    field: queuing
    message: needed when type is Queue
    accept: [{queuing: {}}]
    reject: [{queuing: null}]
  - id: priority-level/queuing-forbidden
    rule: self.type != 'Reject' || !has(self.queuing)
    field: queuing
    message: unset when type is Reject
    accept: [{type: Reject, queuing: null}]
    reject: [{type: Reject}]
---
type: flowcontrol.*.QueuingConfiguration
fields:
  queues: {default: 64, minimum: 1, maximum: 10000000, with: {handSize: 1}}
  handSize: {default: 8, minimum: 1, maximum: 15, accept: [0, 1, 10]}
  queueLengthLimit: {default: 50, minimum: 1}
rules:
  - id: priority-level/hand-within-queues
    rule: >-
      (self.handSize != 2 || self.queues >= 2) && (self.handSize != 3 || self.queues >= 3) &&
      (self.handSize != 4 || self.queues >= 4) && (self.handSize != 5 || self.queues >= 5) &&
      (self.handSize != 6 || self.queues >= 6) && (self.handSize != 7 || self.queues >= 7) &&
      (self.handSize != 8 || self.queues >= 8) && (self.handSize != 9 || self.queues >= 9) &&
      (self.handSize != 10 || self.queues >= 10) && (self.handSize != 11 || self.queues >= 11) &&
      (self.handSize != 12 || self.queues >= 12) && (self.handSize != 13 || self.queues >= 13) &&
      (self.handSize != 14 || self.queues >= 14) && (self.handSize != 15 || self.queues >= 15)
    field: handSize
    message: no more than queues; they default to 8 and 64
    accept: [{handSize: 4, queues: 4}, {queues: 8}]
    reject: [{handSize: 5, queues: 4}, {queues: 7}]
  # A hand is dealt from a 60-bit hash, so queues to the power of handSize is at most 2^60.
  - id: priority-level/hand-within-hash
    rule: >-
      (self.handSize != 3 || self.queues <= 1048576) && (self.handSize != 4 || self.queues <= 32768) &&
      (self.handSize != 5 || self.queues <= 4096) && (self.handSize != 6 || self.queues <= 1024) &&
      (self.handSize != 7 || self.queues <= 380) && (self.handSize != 8 || self.queues <= 181) &&
      (self.handSize != 9 || self.queues <= 101) && (self.handSize != 10 || self.queues <= 64) &&
      (self.handSize != 11 || self.queues <= 43) && (self.handSize != 12 || self.queues <= 32) &&
      (self.handSize != 13 || self.queues <= 24) && (self.handSize != 14 || self.queues <= 19) &&
      (self.handSize != 15 || self.queues <= 16)
    field: handSize
    message: lower for this many queues, as handSize times log2(queues) may be at most 60
    accept: [{queues: 181}, {handSize: 10}, {handSize: 15, queues: 16}, {handSize: 3, queues: 1048576}]
    reject: [{queues: 182}, {handSize: 11}, {handSize: 15, queues: 17}, {handSize: 3, queues: 1048577}]
