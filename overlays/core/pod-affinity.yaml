# Upstream: pkg/apis/core/validation/validation.go: validateAffinity, ValidateNodeSelector, validatePodAffinityTerm
# Node selectors, which volumes and devices use too, and pod affinity.
version: 1
topic: node-selector
type: core.v1.NodeSelector
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution
with: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}
fields:
  nodeSelectorTerms: {required: true}
  # A preferred term is no NodeSelector, and may hold any values.
  nodeSelectorTerms[].matchExpressions[].values[]: {format: label-value, since: "1.33", onUpdate: ratchet}
---
type: core.v1.NodeSelectorTerm
path: matchExpressions[]
at: spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchExpressions[]
with: {key: zone, operator: In, values: ["1"]}
fields:
  key: {required: true, format: qualified-name}
  operator:
    required: true
    enum:
      In: the label has one of the values
      NotIn: the label is missing or has none of the values
      Exists: the label is there
      DoesNotExist: the label is missing
      Gt: the label is a greater integer
      Lt: the label is a smaller integer
    accept: [In, NotIn, Gt, Lt]
rules:
  - id: node-selector/values-required
    rule: "!(self.operator in ['In', 'NotIn', 'Gt', 'Lt']) || has(self.values)"
    field: values
    message: needed with In, NotIn, Gt and Lt
    accept: [{operator: NotIn, values: [""]}]
    reject: [{values: []}, {operator: NotIn, values: null}, {operator: Gt, values: []}]
  - id: node-selector/values-forbidden
    rule: "!(self.operator in ['Exists', 'DoesNotExist']) || !has(self.values)"
    field: values
    message: unset with Exists and DoesNotExist
    accept: [{operator: Exists, values: []}, {operator: DoesNotExist, values: null}]
    reject: [{operator: Exists}, {operator: DoesNotExist}]
  - id: node-selector/one-bound
    rule: "!(self.operator in ['Gt', 'Lt']) || size(self.values) <= 1"
    field: values
    message: a single value with Gt and Lt
    accept: [{operator: Gt, values: [many]}]
    reject: [{operator: Gt, values: ["1", "2"]}, {operator: Lt, values: ["1", "2"]}]
---
type: core.v1.NodeSelectorTerm
path: matchFields[]
at: spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchFields[]
with: {key: metadata.name, operator: In, values: [node-1]}
fields:
  key: {required: true, enum: [metadata.name]}
  operator: {required: true, enum: {In: the node has this name, NotIn: the node has another name}}
  values: {required: true, maxItems: 1}
  values[]: {format: dns-subdomain}
---
type: core.v1.PreferredSchedulingTerm
at: spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[]
with: {weight: 1}
fields:
  weight: {required: true, minimum: 1, maximum: 100}
---
topic: pod-affinity
type: core.v1.WeightedPodAffinityTerm
at: spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[]
with: {weight: 1, podAffinityTerm: {topologyKey: zone}}
fields:
  weight: {required: true, minimum: 1, maximum: 100}
---
type: core.v1.PodAffinityTerm
at: spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[]
with: {topologyKey: zone, labelSelector: {}}
fields:
  topologyKey: {required: true, format: qualified-name}
  namespaces[]: {format: dns-label}
  matchLabelKeys: {dropped: true, gateOff: MatchLabelKeysInPodAffinity}
  mismatchLabelKeys: {dropped: true, gateOff: MatchLabelKeysInPodAffinity}
  matchLabelKeys[]: {format: qualified-name, gateOn: MatchLabelKeysInPodAffinity}
  mismatchLabelKeys[]: {format: qualified-name, gateOn: MatchLabelKeysInPodAffinity}
rules:
  - id: pod-affinity/label-keys-need-selector
    rule: has(self.labelSelector) || !has(self.matchLabelKeys) && !has(self.mismatchLabelKeys)
    field: labelSelector
    message: needed with matchLabelKeys or mismatchLabelKeys
    gateOn: MatchLabelKeysInPodAffinity
    accept: [{matchLabelKeys: [app]}, {matchLabelKeys: [], labelSelector: null}]
    reject: [{matchLabelKeys: [app], labelSelector: null}, {mismatchLabelKeys: [app], labelSelector: null}]
  - id: pod-affinity/label-keys-disjoint
    rule: self.matchLabelKeys.all(k, !(k in self.mismatchLabelKeys))
    field: matchLabelKeys
    message: keys that mismatchLabelKeys does not have
    inexpressible: compares the items of two lists
    gateOn: MatchLabelKeysInPodAffinity
    accept: [{matchLabelKeys: [app], mismatchLabelKeys: [tenant]}]
    reject: [{matchLabelKeys: [app], mismatchLabelKeys: [app]}]
  - id: pod-affinity/label-keys-not-in-selector
    rule: self.matchLabelKeys.all(k, selectorUses(self.labelSelector, k) <= 1)
    field: matchLabelKeys
    message: keys that labelSelector does not use
    inexpressible: looks keys up in the selector, after a Pod's own labels are merged into it
    gateOn: MatchLabelKeysInPodAffinity
    with: {labelSelector: {matchLabels: {app: web}, matchExpressions: [{key: app, operator: Exists}]}}
    accept: [{matchLabelKeys: [revision]}]
    reject: [{matchLabelKeys: [app]}]
