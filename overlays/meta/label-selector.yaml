# Upstream: staging/src/k8s.io/apimachinery/pkg/apis/meta/v1/validation/validation.go:
#   ValidateLabelSelector, ValidateLabelSelectorRequirement
version: 1
topic: selector
type: meta.v1.LabelSelector
sample:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: web}
  spec: {selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [front]}]}}
fields:
  matchLabels: {use: [labels]}
---
type: meta.v1.LabelSelectorRequirement
fields:
  key: {required: true, format: qualified-name}
  operator:
    required: true
    enum:
      In: the label has one of the values
      NotIn: the label is missing or has none of the values
      Exists: the label is there
      DoesNotExist: the label is missing
    accept: [In, NotIn]
  values[]: {format: label-value, since: "1.29", onUpdate: ratchet}
rules:
  - id: selector/values-required
    rule: "!(self.operator in ['In', 'NotIn']) || has(self.values)"
    field: values
    message: needed with In and NotIn
    accept: [{operator: NotIn, values: [""]}]
    reject: [{values: []}, {operator: NotIn, values: null}]
  - id: selector/values-forbidden
    rule: "!(self.operator in ['Exists', 'DoesNotExist']) || !has(self.values)"
    field: values
    message: unset with Exists and DoesNotExist
    accept: [{operator: Exists, values: []}, {operator: DoesNotExist, values: null}]
    reject: [{operator: Exists}, {operator: DoesNotExist}]
