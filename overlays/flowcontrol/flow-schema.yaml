# Upstream: pkg/apis/flowcontrol/validation/validation.go: ValidateFlowSchemaSpec, ValidateNonResourceURLPath
version: 1
topic: flow-schema
formats:
  non-resource-url:
    pattern: ^(\*|(/[^ */]+)+|(/[^ */]+)*/\*?)$
    message: "* or a path from / without spaces or //, with * only as its whole last part"
    accept: ["*", /, /*, /healthz, /healthz/, /healthz/*]
    reject: [healthz, /a b, /a//b, /a*, /*/a, ""]
---
type: flowcontrol.*.FlowSchemaSpec
sample:
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  metadata: {name: batch}
  spec:
    priorityLevelConfiguration: {name: workload-low}
    rules:
      - subjects: [{kind: Group, group: {name: staff}}]
        resourceRules: [{verbs: [list], apiGroups: [""], resources: [pods], namespaces: [shop]}]
        nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz]}]
fields:
  matchingPrecedence: {default: 1000, minimum: 1, maximum: 10000, accept: [0, 2, 10000]}
  priorityLevelConfiguration.name: {required: true, format: dns-subdomain}
---
type: flowcontrol.*.FlowDistinguisherMethod
given: {spec: {distinguisherMethod: {type: ByUser}}}
fields:
  type:
    required: true
    enum: {ByUser: one flow for each user, ByNamespace: one flow for each namespace}
---
type: flowcontrol.*.PolicyRulesWithSubjects
fields:
  subjects: {required: true}
rules:
  - id: flow-schema/rules-required
    atLeastOneOf: [resourceRules, nonResourceRules]
    accept: [{resourceRules: []}, {nonResourceRules: null}]
    reject: [{resourceRules: [], nonResourceRules: null}]
---
type: flowcontrol.*.Subject
fields:
  kind:
    required: true
    enum: {User: the user named in user, Group: the members of group, ServiceAccount: the account in serviceAccount}
    accept: [Group]
rules:
  - id: flow-schema/one-subject
    atMostOneOf: [user, group, serviceAccount]
    accept: [{user: null}]
    reject: [{user: {name: web}}]
  - id: flow-schema/user-required
    rule: self.kind != 'User' || has(self.user)
    field: user
    message: needed when kind is User
    accept: [{kind: User, user: {name: web}, group: null}]
    reject: [{kind: User}]
  - id: flow-schema/group-required
    rule: self.kind != 'Group' || has(self.group)
    field: group
    message: needed when kind is Group
    accept: [{group: {name: "*"}}]
    reject: [{group: null}]
  - id: flow-schema/service-account-required
    rule: self.kind != 'ServiceAccount' || has(self.serviceAccount)
    field: serviceAccount
    message: needed when kind is ServiceAccount
    accept: [{kind: ServiceAccount, serviceAccount: {namespace: shop, name: "*"}, group: null}]
    reject: [{kind: ServiceAccount}]
---
type: [flowcontrol.*.GroupSubject, flowcontrol.*.UserSubject]
fields:
  name: {required: true}
---
type: flowcontrol.*.ServiceAccountSubject
given:
  spec:
    rules:
      - subjects: [{kind: ServiceAccount, serviceAccount: {namespace: shop, name: web}}]
        nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz]}]
fields:
  namespace: {required: true, format: dns-label}
  name: {required: true}
rules:
  - id: flow-schema/service-account-name
    rule: self.name in ['', '*'] || self.name.is('dns-subdomain')
    field: name
    message: "* or a name of lower-case letters, digits, dashes and dots"
    accept: [{name: "*"}, {name: a.b}]
    reject: [{name: Web}, {name: web*}]
---
type: [flowcontrol.*.ResourcePolicyRule, flowcontrol.*.NonResourcePolicyRule]
fields:
  verbs: {required: true}
  verbs[]: {enum: ["*", create, delete, deletecollection, get, list, patch, proxy, update, watch]}
rules:
  - id: flow-schema/verb-wildcard-alone
    rule: size(self.verbs) <= 1 || !('*' in self.verbs)
    field: verbs
    message: a list with * alone or without *
    accept: [{verbs: ["*"]}, {verbs: [get, get]}]
    reject: [{verbs: [get, "*"]}, {verbs: ["*", "*"]}]
---
type: flowcontrol.*.NonResourcePolicyRule
fields:
  nonResourceURLs: {required: true}
  nonResourceURLs[]: {format: non-resource-url}
rules:
  - id: flow-schema/url-wildcard-alone
    rule: size(self.nonResourceURLs) <= 1 || !('*' in self.nonResourceURLs)
    field: nonResourceURLs
    message: a list with * alone or without *
    accept: [{nonResourceURLs: [/*, /healthz]}]
    reject: [{nonResourceURLs: ["*", /healthz]}]
---
type: flowcontrol.*.ResourcePolicyRule
fields:
  apiGroups: {required: true}
  resources: {required: true}
rules:
  - id: flow-schema/group-wildcard-alone
    rule: size(self.apiGroups) <= 1 || !('*' in self.apiGroups)
    field: apiGroups
    message: a list with * alone or without *
    accept: [{apiGroups: ["*"]}, {apiGroups: ["", apps]}]
    reject: [{apiGroups: ["*", apps]}]
  - id: flow-schema/resource-wildcard-alone
    rule: size(self.resources) <= 1 || !('*' in self.resources)
    field: resources
    message: a list with * alone or without *
    accept: [{resources: ["*"]}, {resources: [pods, pods/*]}]
    reject: [{resources: ["*", pods]}]
  - id: flow-schema/namespaces-required
    rule: self.clusterScope || has(self.namespaces)
    field: namespaces
    message: needed unless clusterScope is true
    accept: [{clusterScope: true, namespaces: null}]
    reject: [{namespaces: []}, {clusterScope: false, namespaces: null}]
  - id: flow-schema/namespaces
    rule: self.namespaces.all(n, n.is('dns-label')) || size(self.namespaces) == 1 && '*' in self.namespaces
    field: namespaces
    message: a list of namespace names, or of * alone
    accept: [{namespaces: ["*"]}, {namespaces: [shop, web]}]
    reject: [{namespaces: ["*", shop]}, {namespaces: [Shop]}, {namespaces: [""]}]
