# Upstream: pkg/apis/batch/validation/validation.go: validateSuccessPolicy, validateSuccessPolicyRule
version: 1
topic: job
type: batch.v1.JobSpec
sample:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: report}
  spec:
    schedule: "@daily"
    jobTemplate:
      spec:
        completionMode: Indexed
        completions: 5
        successPolicy: {rules: [{succeededIndexes: 0-3}]}
        template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
fields:
  successPolicy.rules: {required: true, maxItems: 20}
rules:
  - id: job/success-policy-needs-indexed
    rule: "!has(self.successPolicy) || self.completionMode == 'Indexed'"
    field: successPolicy
    message: unset unless completionMode is Indexed
    accept: [{completionMode: Indexed}]
    reject: [{completionMode: null}]
  - id: job/success-within-completions
    rule: >-
      !has(self.completions) || self.successPolicy.rules.all(r,
      r.succeededCount <= self.completions && indexes(r.succeededIndexes).all(i, i < self.completions))
    field: successPolicy
    message: a policy whose counts and indexes fit in completions
    inexpressible: compares two numbers
    spotChecks: 4
    accept: [{successPolicy: {rules: [{succeededCount: 5}]}}]
    reject: [{successPolicy: {rules: [{succeededCount: 6}]}}, {successPolicy: {rules: [{succeededIndexes: "5"}]}}]
---
type: batch.v1.SuccessPolicyRule
fields:
  succeededCount: {minimum: 0}
  succeededIndexes:
    pattern: ^(\+?[0-9]+(-\+?[0-9]+)?(,\+?[0-9]+(-\+?[0-9]+)?)*)?$
    maxLength: 65536
    message: indexes and ranges with commas between them, such as 1,3-5
    accept: ["0", "0,2-4", ""]
    reject: [a, "0, 1", "0,", 1-2-3, "-1"]
rules:
  - id: job/success-rule-not-empty
    atLeastOneOf: [succeededIndexes, succeededCount]
    accept: [{succeededIndexes: null, succeededCount: 0}]
    reject: [{succeededIndexes: null}]
  - id: job/succeeded-indexes-rise
    rule: strictlyRising(indexBounds(self.succeededIndexes))
    field: succeededIndexes
    message: in rising order, with no index twice
    inexpressible: compares numbers inside a string
    accept: [{succeededIndexes: "1,2-3"}]
    reject: [{succeededIndexes: "2,1"}, {succeededIndexes: 1-1}]
  - id: job/succeeded-count-within-indexes
    rule: "!has(self.succeededIndexes) || self.succeededCount <= size(indexes(self.succeededIndexes))"
    field: succeededCount
    message: at most the number of succeededIndexes
    inexpressible: counts numbers inside a string
    accept: [{succeededCount: 4}]
    reject: [{succeededCount: 5}]
