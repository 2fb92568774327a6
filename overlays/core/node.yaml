# Upstream: pkg/apis/core/validation/validation.go: ValidateNode, validateNodeTaints, ValidateNodeResources
version: 1
topic: node
type: core.v1.NodeSpec
sample: {apiVersion: v1, kind: Node, metadata: {name: worker}, spec: {taints: [{key: a, effect: NoSchedule}]}}
fields:
  configSource: {dropped: true, deprecated: configure the kubelet with its own file}
  externalID: {deprecated: leave it out}
  podCIDR: {format: cidr}
  taints: {unique: [key, effect]}
rules:
  # A podCIDR that is not the first of podCIDRs replaces the whole list.
  - id: node/pod-cidrs-format
    rule: has(self.podCIDR) || self.podCIDRs.all(c, c.is('cidr'))
    field: podCIDRs
    message: CIDR ranges, such as 10.9.8.0/24
    partOf: node/pod-cidrs-after-pod-cidr
    accept: [{podCIDRs: [10.0.0.0/24]}, {podCIDR: 10.0.0.0/24, podCIDRs: [a]}]
    reject: [{podCIDRs: [10.0.0.0]}, {podCIDRs: [10.0.0.0/24, ""]}]
  - id: node/pod-cidrs-families
    rule: >-
      has(self.podCIDR) || size(self.podCIDRs) < 2 || size(self.podCIDRs) == 2 &&
      self.podCIDRs.exists(c, c.contains(':')) && self.podCIDRs.exists(c, c.matches('^[^:]*$|:0*[Ff]{4}:'))
    field: podCIDRs
    message: at most one IPv4 and one IPv6 range
    partOf: node/pod-cidrs-after-pod-cidr
    accept: [{podCIDRs: ["fd00::/64", 10.0.0.0/24]}]
    reject:
      - podCIDRs: [10.0.0.0/24, 10.0.1.0/24]
      - podCIDRs: ["fd00::/64", "fd01::/64"]
      - podCIDRs: [10.0.0.0/24, "fd00::/64", 10.0.1.0/24]
  - id: node/pod-cidrs-after-pod-cidr
    rule: >-
      size(self.podCIDRs) < 2 || self.podCIDR != self.podCIDRs[0] || isDualStack(self.podCIDRs)
    field: podCIDRs
    message: at most one IPv4 and one IPv6 range
    inexpressible: beside podCIDR, the list counts only when its first item equals podCIDR
    with: {podCIDR: 10.0.0.0/24}
    accept: [{podCIDRs: [10.0.0.0/24, "fd00::/64"]}, {podCIDRs: [10.0.1.0/24, 10.0.2.0/24]}]
    reject: [{podCIDRs: [10.0.0.0/24, 10.0.1.0/24]}]
---
type: core.v1.Taint
fields:
  key: {required: true, format: qualified-name}
  value: {format: label-value}
  effect:
    required: true
    enum:
      NoSchedule: new pods need a toleration
      PreferNoSchedule: new pods without a toleration go elsewhere if they can
      NoExecute: running pods need a toleration too
---
kind: Node
path: metadata.annotations
at: metadata.annotations
rules:
  - id: node/taints-annotation-list
    rule: self['scheduler.alpha.kubernetes.io/taints'].matches('^$|^\\s*(\\[[\\s\\S]*\\]|null)\\s*$')
    message: a JSON list under scheduler.alpha.kubernetes.io/taints
    partOf: node/taints-annotation
    accept: [{scheduler.alpha.kubernetes.io/taints: "[]"}, {scheduler.alpha.kubernetes.io/taints: ""}]
    reject: [{scheduler.alpha.kubernetes.io/taints: "a=b:NoSchedule"}]
  - id: node/taints-annotation
    rule: self['scheduler.alpha.kubernetes.io/taints'] == '' || isJSON(self['scheduler.alpha.kubernetes.io/taints']) && areTaints(parseJSON(self['scheduler.alpha.kubernetes.io/taints']))
    message: valid taints under scheduler.alpha.kubernetes.io/taints
    inexpressible: parses JSON
    accept: [{scheduler.alpha.kubernetes.io/taints: '[{"key": "a", "effect": "NoSchedule"}]'}]
    reject: [{scheduler.alpha.kubernetes.io/taints: '[{"key": "a"}]'}]
  - id: node/avoid-pods-annotation-object
    rule: >-
      self['scheduler.alpha.kubernetes.io/preferAvoidPods'] == '' ||
      self['scheduler.alpha.kubernetes.io/preferAvoidPods'].is('json-object-outline')
    message: a JSON object under scheduler.alpha.kubernetes.io/preferAvoidPods
    partOf: node/avoid-pods-annotation
    accept: [{scheduler.alpha.kubernetes.io/preferAvoidPods: "{}"}]
    reject: [{scheduler.alpha.kubernetes.io/preferAvoidPods: a}]
  - id: node/avoid-pods-annotation
    rule: >-
      self['scheduler.alpha.kubernetes.io/preferAvoidPods'] == '' ||
      isJSON(self['scheduler.alpha.kubernetes.io/preferAvoidPods']) &&
      parseJSON(self['scheduler.alpha.kubernetes.io/preferAvoidPods']).preferAvoidPods.all(p, p.podSignature.podController.controller)
    message: a controller in each entry of scheduler.alpha.kubernetes.io/preferAvoidPods
    inexpressible: parses JSON
    accept: [{scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods": []}'}]
    reject: [{scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods": [{}]}'}]
---
# A node keeps its status on create. Any resource name passes there.
kind: Node
path: [status.capacity, status.allocatable]
at: status.capacity
with: {cpu: 1}
fields:
  "[]": {minimum: 0}
rules:
  - id: node/counts-whole
    rule: >-
      self.all(k, !k.matches('^(configmaps|persistentvolumeclaims|pods|replicationcontrollers|resourcequotas|secrets|services([.](loadbalancers|nodeports))?)$') ||
      self[k].is('whole-quantity'))
    message: whole numbers for counts such as pods
    accept: [{pods: 110, cpu: 500m}]
    reject: [{pods: 1500m}]
  # The first pattern finds every name that is not that of an extended resource.
  - id: node/extended-resources-whole
    rule: >-
      self.all(k, k.matches('^[^/]*$|kubernetes[.]io/|^requests[.]|[^-\\w./]|[A-Z_/].*/|(^|/)[-._/]|[-._/](/|$)|([.][-.]|-[.]).*/|/.{64}|^[^/]{245}') ||
      self[k].is('whole-quantity'))
    message: whole numbers for extended resources
    accept: [{example.com/gpu: 2}, {kubernetes.io/a: 0.5}, {Example.com/gpu: 0.5}]
    reject: [{example.com/gpu: 0.5}]
---
kind: Node
path: status.nodeInfo.swap
at: status.nodeInfo.swap
fields:
  capacity: {pointer: true, minimum: 1}
