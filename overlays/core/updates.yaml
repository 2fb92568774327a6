# Upstream: pkg/apis/core/validation/validation.go: ValidateConfigMapUpdate, ValidateSecretUpdate, ValidateNodeUpdate,
#   ValidateResourceQuotaUpdate, ValidateEndpointsUpdate
# Upstream: pkg/registry/core/{namespace,node}/strategy.go: PrepareForUpdate
# Pods, Services, volumes and claims have files of their own.
version: 1
topic: config-map
kind: core/ConfigMap
sample: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, immutable: true}
fields:
  immutable: {immutable: oldSelf.immutable, message: once it is true, accept: [true], reject: [false, null]}
  data: {immutable: oldSelf.immutable, message: once immutable is true, from: {a: b}, accept: [{a: b}], reject: [{a: c}, null]}
  binaryData: {immutable: oldSelf.immutable, message: once immutable is true, reject: [{a: Yg==}]}
---
# The server moves stringData into data, and compares that.
topic: secret
kind: core/Secret
sample: {apiVersion: v1, kind: Secret, metadata: {name: keys}}
fields:
  type: {immutable: true, accept: [Opaque], reject: [example.com/token]}
  immutable: {immutable: oldSelf.immutable, message: once it is true, from: true, accept: [true], reject: [false, null]}
  data:
    immutable: oldSelf.immutable
    message: once immutable is true
    with: {immutable: true}
    from: {user: YWRh}
    accept: [{user: YWRh}]
    reject: [{user: Ym9i}, null]
  stringData: {with: {immutable: true}, from: {user: ada}, accept: [{user: ada}, null], reject: [{user: bob}, {user: ada, host: db}]}
---
topic: node
kind: core/Node
sample: {apiVersion: v1, kind: Node, metadata: {name: worker}, spec: {}}
fields:
  status: {uncheckedOnUpdate: true, accept: [{capacity: {cpu: -1}}]}
---
type: core.v1.NodeSpec
fields:
  providerID: {immutable: has(oldSelf.providerID), message: once it is set, from: cloud://a, reject: [cloud://b, null]}
  externalID: {immutable: true, reject: [a]}
rules:
  # Each field is filled in from the other, and a podCIDR that is not the first of podCIDRs replaces the whole list.
  - id: node/pod-cidrs-stay
    rule: >-
      !has(oldSelf.podCIDR) && !has(oldSelf.podCIDRs) ||
      (has(self.podCIDR) || has(self.podCIDRs)
      ? size([self, oldSelf].map(s, has(s.podCIDR) && s.podCIDR != s.podCIDRs[0] ? [s.podCIDR] : s.podCIDRs).distinct()) == 1
      : !has(oldSelf.podCIDRs) || !has(oldSelf.podCIDR) && size(oldSelf.podCIDRs) == 1)
    message: a spec with the podCIDR and podCIDRs that the Node already has
    from: {podCIDR: 10.0.0.0/24}
    accept: [{}, {podCIDRs: [10.0.0.0/24]}]
    reject: [{podCIDR: 10.0.1.0/24}, {podCIDR: 10.0.0.0/24, podCIDRs: [10.0.0.0/24, "fd00::/64"]}]
---
topic: quota
type: core.v1.ResourceQuotaSpec
sample: {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {}}
fields:
  scopes:
    immutable: "!sets.equivalent(self.scopes, oldSelf.scopes)"
    message: except in its order
    from: [BestEffort, Terminating]
    accept: [[Terminating, BestEffort]]
    reject: [[BestEffort], null]
---
# Only the finalize subresource changes them.
topic: namespace
kind: core/Namespace
sample: {apiVersion: v1, kind: Namespace, metadata: {name: team}, spec: {}}
fields:
  spec.finalizers: {uncheckedOnUpdate: true, accept: [[Not read]]}
---
topic: endpoints
kind: core/Endpoints
since: "1.33"
sample: {apiVersion: v1, kind: Endpoints, metadata: {name: web}, subsets: [{addresses: [{ip: 10.9.8.7}], ports: [{port: 80}]}]}
fields:
  subsets: {onUpdate: ratchet}
