# Upstream: pkg/apis/rbac/validation/validation.go: ValidateRole, ValidateClusterRole, ValidatePolicyRule
version: 1
topic: rbac
type: rbac.v1.PolicyRule
sample:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: reader}
  rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
fields:
  verbs: {required: true}
  verbs[]:
    meanings:
      get: read one object
      list: read all objects
      watch: follow changes
      create: add an object
      update: replace an object
      patch: change part of an object
      delete: remove one object
      deletecollection: remove all objects
      "*": every verb
rules:
  - id: rbac/api-groups-required
    rule: has(self.nonResourceURLs) || has(self.apiGroups)
    field: apiGroups
    message: needed unless nonResourceURLs is set; the core group is ""
    accept: [{apiGroups: null, resources: null, nonResourceURLs: [/healthz]}]
    reject: [{apiGroups: null}, {apiGroups: []}]
  - id: rbac/resources-required
    rule: has(self.nonResourceURLs) || has(self.resources)
    field: resources
    message: needed unless nonResourceURLs is set
    accept: [{resources: [""]}]
    reject: [{resources: null}, {resources: [], resourceNames: [web]}]
  - id: rbac/urls-or-resources
    rule: "!has(self.nonResourceURLs) || !has(self.apiGroups) && !has(self.resources) && !has(self.resourceNames)"
    field: nonResourceURLs
    message: in a rule of its own, without apiGroups, resources and resourceNames
    accept: [{nonResourceURLs: []}, {apiGroups: [], resources: [], nonResourceURLs: [/healthz]}]
    reject: [{nonResourceURLs: [/healthz]}, {apiGroups: null, resources: null, resourceNames: [web], nonResourceURLs: [/healthz]}]
---
type: rbac.v1.AggregationRule
at: aggregationRule
with: {clusterRoleSelectors: [{matchExpressions: [{key: app, operator: In, values: [web]}]}]}
fields:
  clusterRoleSelectors: {required: true}
  # Later releases check the values of every selector.
  clusterRoleSelectors[].matchExpressions[].values[]: {format: label-value, until: "1.25"}
---
kind: rbac.authorization.k8s.io/v1/Role
path: rules[]
sample:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: reader}
  rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
rules:
  - id: rbac/urls-need-cluster-role
    rule: "!has(self.nonResourceURLs)"
    field: nonResourceURLs
    message: unset in a Role; use a ClusterRole
    accept: [{nonResourceURLs: []}]
    reject: [{apiGroups: null, resources: null, nonResourceURLs: [/healthz]}]
