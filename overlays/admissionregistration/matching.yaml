# Upstream: pkg/apis/admissionregistration/validation/validation.go: validateRuleWithOperations, validateMatchConditions
# Which requests a webhook or a policy applies to.
version: 1
topic: admission
type: [admissionregistration.v1.RuleWithOperations, admissionregistration.v1*.NamedRuleWithOperations]
sample:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: policy}
  webhooks:
    - name: policy.example.com
      sideEffects: None
      admissionReviewVersions: [v1]
      clientConfig: {url: "https://policy.example"}
      rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
      matchConditions: [{name: always, expression: "true"}]
fields:
  apiGroups: {id: admission/api-groups, required: true}
  apiVersions: {id: admission/api-versions, required: true, items: {minLength: 1}}
  operations: {id: admission/operations, required: true}
  operations[]:
    id: admission/operation
    enum: {CREATE: new objects, UPDATE: changes, DELETE: removals, CONNECT: "exec, attach and proxy", "*": all of them}
  resources:
    - {id: admission/resources, required: true, items: {minLength: 1}}
    # The server looks only at the last resource without a subresource, so [pods, "*"] passes.
    - id: admission/resource-after-wildcard
      partOf: admission/resource-covered
      patch:
        if:
          type: array
          anyOf:
            - items: [{const: "*"}]
              additionalItems: {not: {const: "*"}}
              not: {items: [{}], additionalItems: {pattern: /}}
            - items: [{}, {const: "*"}]
              additionalItems: {not: {const: "*"}}
              not: {items: [{}, {}], additionalItems: {pattern: /}}
        then: {const: a list in which only subresources follow *}
      accept: [[pods, "*"], ["*", pods/log], ["*", pods, "*"]]
      reject: [["*", pods], [pods/log, "*", pods]]
  scope:
    id: admission/scope
    default: "*"
    enum: {Cluster: cluster-scoped resources, Namespaced: namespaced resources, "*": both}
rules:
  - id: admission/all-groups-alone
    rule: size(self.apiGroups) < 2 || !('*' in self.apiGroups)
    field: apiGroups
    message: a list with * alone, or without it
    accept: [{apiGroups: ["*"]}, {apiGroups: ["", apps]}]
    reject: [{apiGroups: [apps, "*"]}]
  - id: admission/all-versions-alone
    rule: size(self.apiVersions) < 2 || !('*' in self.apiVersions)
    field: apiVersions
    message: a list with * alone, or without it
    accept: [{apiVersions: ["*"]}]
    reject: [{apiVersions: ["*", v1]}]
  - id: admission/all-operations-alone
    rule: size(self.operations) < 2 || !('*' in self.operations)
    field: operations
    message: a list with * alone, or without it
    accept: [{operations: [CREATE, CREATE]}]
    reject: [{operations: ["*", CREATE]}]
  - id: admission/all-resources-alone
    rule: size(self.resources) < 2 || !('*/*' in self.resources)
    field: resources
    message: a list with */* alone, or without it
    accept: [{resources: ["*/*"]}]
    reject: [{resources: [pods, "*/*"]}]
  - id: admission/resource-covered
    rule: "!coveredByEarlierWildcard(self.resources)"
    field: resources
    message: a list without what an earlier *, RESOURCE/* or */SUBRESOURCE covers
    inexpressible: compares parts of items with each other
    accept: [{resources: [pods/log, pods/*]}]
    reject: [{resources: [pods/*, pods/log]}, {resources: ["*/status", pods/status]}]
---
define: match-conditions
fields:
  matchConditions:
    id: admission/match-conditions
    maxItems: 64
    unique: [name]
    accept: [[{name: a, expression: "true"}, {name: b, expression: "true"}]]
    reject: [[{name: a, expression: "true"}, {name: a, expression: "true"}]]
---
type: admissionregistration.v1*.MatchCondition
use: [admission-expression, admission-condition]
fields:
  name: {required: true, format: qualified-name}
---
define: admission-condition
rules:
  - id: admission/expression-is-condition
    rule: mayGive(self.expression, ['bool'])
    field: expression
    message: CEL that gives true or false
    inexpressible: parses CEL
    accept: [{expression: 1 < 2}]
    reject: [{expression: "'yes'"}, {expression: object.spec.hostNetwork}]
---
define: admission-expression
fields:
  expression: {id: admission/expression, required: true, format: not-blank, accept: ["true"]}
rules:
  - id: admission/expression-parses
    rule: isCEL(self.expression, ['object', 'oldObject', 'request', 'params', 'namespaceObject', 'variables', 'authorizer'])
    field: expression
    message: CEL over object, oldObject, request, params, namespaceObject, variables and authorizer
    inexpressible: parses CEL
    accept: [{expression: 1 + 1 == 2}, {expression: "object.spec.all(x, x != oldObject.spec)"}]
    reject: [{expression: "1 +"}, {expression: self.spec.size > 0}]
  - id: admission/expression-compiles
    leftToServer: checks the types in CEL
    field: expression
    message: a CEL expression that compiles to the right type
    accept: [{expression: 1 + 1 == 2}]
    reject: [{expression: 1 + 'a' == 2}]
---
type: admissionregistration.v1*.MatchResources
sample:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: policy}
  spec:
    policyName: policy
    validationActions: [Deny]
    matchResources: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}
fields:
  matchPolicy:
    default: Equivalent
    enum: {Equivalent: also match other versions of the resource, Exact: match only the listed versions}
---
type: admissionregistration.v1*.NamedRuleWithOperations
fields:
  resourceNames:
    unique: true
    items: {format: path-segment}
    inexpressible: null beside "" passes, though they are one value to the server
    accept: [[a, "B:c", ""]]
    reject: [[a, a], [a/b]]
