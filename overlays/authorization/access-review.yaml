# Upstream: pkg/apis/authorization/validation/validation.go:
#   ValidateSubjectAccessReview, ValidateSelfSubjectAccessReview, ValidateLocalSubjectAccessReview
# Upstream: pkg/registry/authorization/selfsubjectrulesreview/rest.go: REST.Create
version: 1
topic: access-review
kind:
  - authorization.k8s.io/v1/SubjectAccessReview
  - authorization.k8s.io/v1/SelfSubjectAccessReview
  - authorization.k8s.io/v1/LocalSubjectAccessReview
sample:
  apiVersion: authorization.k8s.io/v1
  kind: SubjectAccessReview
  spec: {user: web, resourceAttributes: {verb: list, resource: pods}}
fields:
  metadata.name: {forbidden: true}
  metadata.generateName: {forbidden: true}
  metadata.resourceVersion: {forbidden: true}
  metadata.generation: {forbidden: true}
  metadata.labels: {forbidden: true, reject: [{app: web}]}
  metadata.annotations: {forbidden: true, reject: [{note: a}]}
  metadata.finalizers: {forbidden: true, reject: [[example.com/keep]]}
  metadata.ownerReferences: {forbidden: true, reject: [[{apiVersion: v1, kind: Pod, name: web, uid: u1}]]}
---
type: authorization.v1.SubjectAccessReviewSpec
rules:
  - id: access-review/subject
    atLeastOneOf: [user, groups]
    accept: [{user: null, groups: [staff]}, {groups: [staff]}]
    reject: [{user: ""}, {user: null, groups: []}]
---
type: [authorization.v1.SelfSubjectAccessReviewSpec, authorization.v1.SubjectAccessReviewSpec]
sample: {apiVersion: authorization.k8s.io/v1, kind: SelfSubjectAccessReview, spec: {resourceAttributes: {verb: list}}}
rules:
  - id: access-review/one-request
    exactlyOneOf: [resourceAttributes, nonResourceAttributes]
    accept: [{resourceAttributes: null, nonResourceAttributes: {}}]
    reject: [{resourceAttributes: null}, {nonResourceAttributes: {}}]
---
type: authorization.v1.ResourceAttributes
gateOff: AuthorizeWithSelectors
fields:
  fieldSelector: {dropped: true}
  labelSelector: {dropped: true}
---
type: [authorization.v1.FieldSelectorAttributes, authorization.v1.LabelSelectorAttributes]
gateOn: AuthorizeWithSelectors
at: spec.resourceAttributes.labelSelector
rules:
  - id: access-review/one-selector-form
    exactlyOneOf: [rawSelector, requirements]
    accept: [{rawSelector: a=b}, {requirements: [{key: a, operator: Exists}]}]
    reject: [{}, {rawSelector: a=b, requirements: [{key: a, operator: Exists}]}]
---
# A review takes operators that the server does not know, so the usual rules for a requirement do not hold here.
type: authorization.v1.LabelSelectorAttributes
fields:
  requirements: {unchecked: true}
---
type: authorization.v1.ResourceAttributes
path: ["labelSelector.requirements[]", "fieldSelector.requirements[]"]
gateOn: AuthorizeWithSelectors
at: spec.resourceAttributes.labelSelector.requirements[]
with: {key: app, operator: In, values: [web]}
fields:
  key: {required: true, id: access-review/requirement-key}
rules:
  - id: access-review/values-required
    rule: "!(self.operator in ['In', 'NotIn']) || has(self.values)"
    field: values
    message: needed with In and NotIn
    accept: [{operator: Near, values: null}]
    reject: [{values: []}]
  - id: access-review/values-forbidden
    rule: "!(self.operator in ['Exists', 'DoesNotExist']) || !has(self.values)"
    field: values
    message: unset with Exists and DoesNotExist
    accept: [{operator: Exists, values: null}, {operator: Near}]
    reject: [{operator: Exists}]
---
type: authorization.v1.ResourceAttributes
path: labelSelector.requirements[]
gateOn: AuthorizeWithSelectors
at: spec.resourceAttributes.labelSelector.requirements[]
with: {key: app, operator: In, values: [web]}
fields:
  key: {format: qualified-name, id: access-review/label-key}
  values[]: {format: label-value, id: access-review/label-value}
---
kind: authorization.k8s.io/v1/LocalSubjectAccessReview
sample:
  apiVersion: authorization.k8s.io/v1
  kind: LocalSubjectAccessReview
  metadata: {namespace: default}
  spec: {user: web, resourceAttributes: {namespace: default, verb: list, resource: pods}}
fields:
  spec.nonResourceAttributes: {forbidden: true}
  spec.resourceAttributes.namespace:
    required: true
    format: dns-label
    partOf: access-review/same-namespace
    accept: [default]
rules:
  - id: access-review/same-namespace
    rule: "!has(self.metadata.__namespace__) || self.spec.resourceAttributes.__namespace__ == self.metadata.__namespace__"
    field: spec
    message: about the review's own namespace
    inexpressible: compares two namespaces
    accept: [{}]
    reject: [{spec: {resourceAttributes: {namespace: other}}}]
---
type: authorization.v1.SelfSubjectRulesReviewSpec
sample: {apiVersion: authorization.k8s.io/v1, kind: SelfSubjectRulesReview, spec: {namespace: default}}
fields:
  namespace: {required: true}
