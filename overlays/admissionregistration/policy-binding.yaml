# Upstream: pkg/apis/admissionregistration/validation/validation.go:
#   validateValidatingAdmissionPolicyBindingSpec, validateMutatingAdmissionPolicyBindingSpec, validateParamRef
version: 1
topic: admission-binding
type:
  - admissionregistration.v1*.ValidatingAdmissionPolicyBindingSpec
  - admissionregistration.v1*.MutatingAdmissionPolicyBindingSpec
sample:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: policy}
  spec: {policyName: policy, validationActions: [Deny], paramRef: {name: limits, parameterNotFoundAction: Deny}}
fields:
  policyName: {id: admission-binding/policy-name, required: true, format: dns-subdomain}
---
type: admissionregistration.v1*.ValidatingAdmissionPolicyBindingSpec
fields:
  validationActions: {required: true, unique: true}
  validationActions[]:
    enum: {Deny: refuse the request, Warn: send the client a warning, Audit: note it in the audit log}
rules:
  - id: admission-binding/deny-or-warn
    rule: "!('Deny' in self.validationActions && 'Warn' in self.validationActions)"
    field: validationActions
    message: a list with Deny or Warn, not both
    accept: [{validationActions: [Deny, Audit]}, {validationActions: [Audit, Warn]}]
    reject: [{validationActions: [Warn, Deny]}]
---
type: admissionregistration.v1*.ParamRef
fields:
  name: {format: path-segment}
  parameterNotFoundAction:
    enum: {Allow: let the request through, Deny: apply the policy's failurePolicy}
rules:
  - id: admission-binding/name-or-selector
    exactlyOneOf: [name, selector]
    accept: [{name: "", selector: {}}]
    reject: [{name: null}, {selector: {}}]
---
# v1alpha1 defaults it to Deny.
type: [admissionregistration.v1.ParamRef, admissionregistration.v1beta1.ParamRef]
fields:
  parameterNotFoundAction: {id: admission-binding/not-found-action, required: true}
---
type: admissionregistration.v1*.MutatingAdmissionPolicyBindingSpec
sample:
  apiVersion: admissionregistration.k8s.io/v1alpha1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: policy}
  spec:
    policyName: policy
    paramRef: {name: limits, parameterNotFoundAction: Deny}
    matchResources: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}
fields:
  matchResources.resourceRules[].operations[]: {enum: [CREATE, UPDATE, CONNECT, "*"], reject: [DELETE]}
