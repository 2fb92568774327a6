# Upstream: pkg/apis/admissionregistration/validation/validation.go:
#   validateValidatingAdmissionPolicySpec, validateMutatingAdmissionPolicySpec
# Validating and mutating admission policies.
version: 1
topic: admission-policy
formats:
  param-api-version:
    pattern: ^(([a-z0-9]+((-+|\.)[a-z0-9]+)*)?/)?[a-z](-*[a-z0-9])*$
    rule: size(self) < 64 || !self.matches('[^/]{64}$|^[^/]{254}')
    message: a lower-case version or group/version, as in v1 or example.com/v1
    accept: [v1, /v1, example.com/v1]
    reject: [V1, example.com, example.com/, a/b/c, Example.com/v1]
  cel-variable:
    pattern: ^[_a-zA-Z][_a-zA-Z0-9]*$
    notPattern: ^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$
    message: letters, digits and _ that do not start with a digit and are not a reserved word of CEL
    accept: [a, _A0, names]
    reject: [a-b, 0a, namespace, " "]
---
type: [admissionregistration.v1*.ValidatingAdmissionPolicySpec, admissionregistration.v1*.MutatingAdmissionPolicySpec]
sample:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: policy}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}
    validations: [{expression: "true"}]
use: [match-conditions]
fields:
  failurePolicy:
    id: admission-policy/failure-policy
    default: Fail
    enum: {Fail: refuse the request on an error, Ignore: skip the policy on an error}
  matchConstraints: {id: admission-policy/match-constraints, required: true}
  matchConstraints.resourceRules: {id: admission-policy/resource-rules, required: true}
---
type: admissionregistration.v1*.ParamKind
at: spec.paramKind
with: {apiVersion: v1, kind: ConfigMap}
fields:
  apiVersion: {required: true, format: param-api-version}
  kind: {required: true, format: kind-name}
---
type: admissionregistration.v1*.Variable
at: spec.variables[]
with: {name: limit, expression: "1"}
use: [admission-expression]
fields:
  name: {required: true, format: cel-variable}
---
type: admissionregistration.v1*.ValidatingAdmissionPolicySpec
fields:
  auditAnnotations:
    maxItems: 20
    unique: [key]
    accept: [[{key: a, valueExpression: "'a'"}, {key: b, valueExpression: "'a'"}]]
    reject: [[{key: a, valueExpression: "'a'"}, {key: a, valueExpression: "'a'"}]]
rules:
  - id: admission-policy/does-something
    atLeastOneOf: [validations, auditAnnotations]
    accept: [{validations: null, auditAnnotations: [{key: a, valueExpression: "'a'"}]}]
    reject: [{validations: null}, {validations: [], auditAnnotations: []}]
  - id: admission-policy/variables-are-declared
    rule: >-
      self.validations.all(v, fieldsRead(v.expression, 'variables').orValue([]).all(name,
        self.variables.exists(declared, declared.name == name)))
    field: validations
    message: checks that read only the variables which the policy declares
    inexpressible: parses CEL
    accept: [{variables: [{name: limit, expression: "1"}], validations: [{expression: variables.limit == 1}]}]
    reject: [{validations: [{expression: variables.limit == 1}]}]
  - id: admission-policy/params-need-a-kind
    rule: has(self.paramKind) || self.validations.all(v, !fieldsRead(v.expression, 'params').hasValue())
    field: validations
    message: checks that do not read params, unless the policy has a paramKind
    inexpressible: parses CEL
    accept:
      - {paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: params.data.a == 'b'}]}
      - {validations: [{expression: "[1].all(params, params == 1)"}]}
    reject: [{validations: [{expression: params.data.a == 'b'}]}]
---
type: admissionregistration.v1*.Validation
use: [admission-expression, admission-condition]
fields:
  message: {format: single-line}
  messageExpression: {format: not-blank, accept: ["'too many'"]}
  reason:
    enum: {Forbidden: answer 403, Invalid: answer 422, RequestEntityTooLarge: answer 413}
    reject: [Unauthorized]
rules:
  - id: admission-policy/message-expression
    rule: >-
      !has(self.messageExpression) || mayGive(self.messageExpression, ['string'])
      && isCEL(self.messageExpression, ['object', 'oldObject', 'request', 'params', 'namespaceObject', 'variables'])
    field: messageExpression
    message: CEL that gives a string, and does not use authorizer
    inexpressible: parses CEL
    accept: [{messageExpression: "'for ' + object.metadata.name"}]
    reject: [{messageExpression: "1"}, {messageExpression: too many}]
---
type: admissionregistration.v1*.AuditAnnotation
at: spec.auditAnnotations[]
with: {key: level, valueExpression: "'high'"}
fields:
  key: {required: true, format: label-value}
  valueExpression:
    - {required: true, format: not-blank, accept: ["'high'"]}
    # The limit is on the trimmed text, so padded text is let through.
    - id: admission-policy/audit-expression-size
      partOf: admission-policy/audit-expression
      inexpressible: the limit is in bytes of trimmed text, so longer padded or non-ASCII text passes
      patch: {if: {pattern: '^[!-~]', not: {pattern: '[^!-~]$'}}, then: {maxLength: 5120}}
      accept: ["'high'"]
rules:
  - id: admission-policy/audit-expression
    rule: >-
      mayGive(self.valueExpression, ['string', 'null_type']) && size(bytes(self.valueExpression.trim())) <= 5120
      && isCEL(self.valueExpression, ['object', 'oldObject', 'request', 'params', 'namespaceObject', 'variables', 'authorizer'])
    field: valueExpression
    message: at most 5 KiB of CEL that gives a string or null
    inexpressible: parses CEL
    accept: [{valueExpression: "null"}]
    reject: [{valueExpression: "1"}, {valueExpression: high}]
---
type: admissionregistration.v1*.MutatingAdmissionPolicySpec
sample:
  apiVersion: admissionregistration.k8s.io/v1alpha1
  kind: MutatingAdmissionPolicy
  metadata: {name: policy}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}
    reinvocationPolicy: Never
    mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}]
fields:
  matchConstraints.resourceRules[].operations[]: {enum: [CREATE, UPDATE, CONNECT, "*"], reject: [DELETE]}
  mutations: {required: true}
  reinvocationPolicy:
    required: true
    enum: {Never: apply once, IfNeeded: apply again if a later plugin changes the object}
---
type: admissionregistration.v1*.Mutation
fields:
  patchType:
    required: true
    enum: {ApplyConfiguration: merge a partial object, JSONPatch: apply a list of operations}
    accept: [ApplyConfiguration]
rules:
  - id: admission-policy/one-patch
    exactlyOneOf: [applyConfiguration, jsonPatch]
    accept: [{patchType: JSONPatch, applyConfiguration: null, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/a'}]"}}]
    reject: [{applyConfiguration: null}, {jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/a'}]"}}]
  - id: admission-policy/patch-type
    rule: "!(self.patchType == 'JSONPatch' && has(self.applyConfiguration) || self.patchType == 'ApplyConfiguration' && has(self.jsonPatch))"
    field: patchType
    message: JSONPatch with jsonPatch, and ApplyConfiguration with applyConfiguration
    accept: [{patchType: ApplyConfiguration}]
    reject: [{patchType: JSONPatch}, {applyConfiguration: null, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/a'}]"}}]
---
type: [admissionregistration.v1*.ApplyConfiguration, admissionregistration.v1*.JSONPatch]
use: [admission-expression]
