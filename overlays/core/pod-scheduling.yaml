# Upstream: pkg/apis/core/validation/validation.go: ValidateTolerations, validateTopologySpreadConstraints
# Placement other than affinity: node, priority, gates, tolerations and topology spread.
version: 1
topic: pod-scheduling
type: core.v1.PodSpec
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
fields:
  nodeName: {format: dns-subdomain}
  nodeSelector: {use: [labels]}
  priorityClassName: {format: dns-subdomain}
  preemptionPolicy:
    enum:
      PreemptLowerPriority: may evict pods of lower priority to get a node
      Never: waits for room
  schedulingGates:
    - {dropped: true, gateOff: PodSchedulingReadiness}
    - {unique: [name], gateOn: PodSchedulingReadiness, with: {schedulingGates: [{name: quota}]}}
  topologySpreadConstraints:
    unique: [topologyKey, whenUnsatisfiable]
    with: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]}
---
type: core.v1.PodSchedulingGate
gateOn: PodSchedulingReadiness
at: spec.schedulingGates[]
with: {name: quota}
fields:
  name: {required: true, format: qualified-name}
---
topic: toleration
type: core.v1.Toleration
at: spec.tolerations[]
with: {key: dedicated}
fields:
  key: {format: qualified-name, with: {operator: Exists}}
  operator:
    enum:
      Equal: the taint has this key and value
      Exists: the taint has this key, with any value
  effect:
    enum:
      NoSchedule: taints that keep new pods off
      PreferNoSchedule: taints that steer new pods away
      NoExecute: taints that also evict running pods
rules:
  - id: toleration/key-required
    rule: has(self.key) || self.operator == 'Exists'
    field: key
    message: needed unless operator is Exists
    accept: [{key: null, operator: Exists}]
    reject: [{key: null}, {key: "", operator: Equal}]
  - id: toleration/exists-without-value
    rule: self.operator != 'Exists' || !has(self.value)
    field: value
    message: unset when operator is Exists
    accept: [{operator: Exists, value: ""}]
    reject: [{operator: Exists, value: gpu}]
  - id: toleration/value-format
    rule: "!(self.operator in ['', 'Equal']) || self.value.is('label-value')"
    field: value
    message: at most 63 letters, digits and inner - _ .
    accept: [{value: A_b.c}, {operator: Equal}]
    reject: [{value: a b}, {operator: Equal, value: "*"}]
  - id: toleration/seconds-need-no-execute
    rule: "!has(self.tolerationSeconds) || self.effect == 'NoExecute'"
    field: tolerationSeconds
    message: unset unless effect is NoExecute
    accept: [{tolerationSeconds: -1, effect: NoExecute}]
    reject: [{tolerationSeconds: 0}, {tolerationSeconds: 60, effect: NoSchedule}]
---
topic: spread
type: core.v1.TopologySpreadConstraint
at: spec.topologySpreadConstraints[]
with: {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}
fields:
  maxSkew: {required: true, minimum: 1}
  topologyKey: {required: true}
  whenUnsatisfiable:
    required: true
    enum:
      DoNotSchedule: leave the pod pending
      ScheduleAnyway: prefer nodes that lessen the skew
  labelSelector: {unchecked: true, until: "1.25"}
  minDomains:
    - {dropped: true, gateOff: MinDomainsInPodTopologySpread}
    - {minimum: 1, gateOn: MinDomainsInPodTopologySpread}
  nodeAffinityPolicy:
    - {dropped: true, enum: open, gateOff: NodeInclusionPolicyInPodTopologySpread}
    - enum: {Honor: count only nodes that the pod's selector and affinity allow, Ignore: count all nodes}
      gateOn: NodeInclusionPolicyInPodTopologySpread
  nodeTaintsPolicy:
    - {dropped: true, enum: open, gateOff: NodeInclusionPolicyInPodTopologySpread}
    - enum: {Honor: count only nodes whose taints the pod tolerates, Ignore: count all nodes}
      gateOn: NodeInclusionPolicyInPodTopologySpread
  matchLabelKeys: {dropped: true, gateOff: MatchLabelKeysInPodTopologySpread}
  matchLabelKeys[]: {format: qualified-name, gateOn: MatchLabelKeysInPodTopologySpread}
rules:
  - id: spread/min-domains-need-do-not-schedule
    rule: "!has(self.minDomains) || self.whenUnsatisfiable == 'DoNotSchedule'"
    field: minDomains
    message: unset unless whenUnsatisfiable is DoNotSchedule
    gateOn: MinDomainsInPodTopologySpread
    accept: [{minDomains: 2}]
    reject: [{minDomains: 2, whenUnsatisfiable: ScheduleAnyway}]
  - id: spread/label-keys-need-selector
    rule: "!has(self.matchLabelKeys) || has(self.labelSelector)"
    field: labelSelector
    message: needed with matchLabelKeys
    onUpdate: ratchet
    since: "1.29"
    gateOn: MatchLabelKeysInPodTopologySpread
    accept: [{matchLabelKeys: [app]}, {matchLabelKeys: [], labelSelector: null}]
    reject: [{matchLabelKeys: [app], labelSelector: null}]
  - id: spread/label-keys-not-in-selector
    rule: self.matchLabelKeys.all(k, !(k in self.labelSelector.matchLabels) && self.labelSelector.matchExpressions.all(e, e.key != k))
    field: matchLabelKeys
    message: keys that labelSelector does not use
    inexpressible: looks keys up in the selector
    onUpdate: ratchet
    gateOn: MatchLabelKeysInPodTopologySpread
    gateOff: MatchLabelKeysInPodTopologySpreadSelectorMerge
    accept: [{matchLabelKeys: [revision], labelSelector: {matchLabels: {app: web}}}]
    reject: [{matchLabelKeys: [app], labelSelector: {matchLabels: {app: web}}}]
  - id: spread/label-keys-not-in-selector
    rule: self.matchLabelKeys.all(k, selectorUses(self.labelSelector, k) <= 1)
    field: matchLabelKeys
    message: keys that labelSelector does not use
    inexpressible: looks keys up in the selector, after a Pod's own labels are merged into it
    onUpdate: ratchet
    gateOn: [MatchLabelKeysInPodTopologySpread, MatchLabelKeysInPodTopologySpreadSelectorMerge]
    with: {labelSelector: {matchLabels: {app: web}, matchExpressions: [{key: app, operator: Exists}]}}
    accept: [{matchLabelKeys: [revision]}]
    reject: [{matchLabelKeys: [app]}]
