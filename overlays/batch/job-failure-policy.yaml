# Upstream: pkg/apis/batch/validation/validation.go: validatePodFailurePolicy, validatePodFailurePolicyRule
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
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
rules:
  - id: job/failure-policy-never-restarts
    rule: "!has(self.podFailurePolicy) || self.template.spec.restartPolicy != 'OnFailure'"
    field: podFailurePolicy
    message: unset unless the template's restartPolicy is Never
    with: {template: {spec: {restartPolicy: OnFailure}}}
    accept: [{podFailurePolicy: null}]
    reject: [{podFailurePolicy: {rules: []}}]
  - id: job/failure-policy-replaces-failed
    rule: "!has(self.podFailurePolicy) || self.podReplacementPolicy != 'TerminatingOrFailed'"
    field: podReplacementPolicy
    message: Failed when there is a podFailurePolicy
    since: "1.29"
    accept: [{podReplacementPolicy: Failed}]
    reject: [{podReplacementPolicy: TerminatingOrFailed}]
  - id: job/fail-index-needs-backoff-per-index
    rule: has(self.backoffLimitPerIndex) || self.podFailurePolicy.rules.all(r, r.action != 'FailIndex')
    field: backoffLimitPerIndex
    message: needed when a podFailurePolicy rule has the action FailIndex
    gateOn: JobBackoffLimitPerIndex
    with: {podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [1]}}]}}
    accept: [{completionMode: Indexed, completions: 5, backoffLimitPerIndex: 1}]
    reject: [{completionMode: Indexed, completions: 5}]
  - id: job/exit-codes-container-exists
    rule: >-
      self.podFailurePolicy.rules.all(r, !has(r.onExitCodes.containerName)
      || (self.template.spec.containers + self.template.spec.initContainers).exists(c, c.name == r.onExitCodes.containerName))
    field: podFailurePolicy
    message: a policy that names only containers of the template
    inexpressible: looks up a name in a list
    spotChecks: 4
    accept: [{podFailurePolicy: {rules: [{action: Count, onExitCodes: {containerName: report, operator: In, values: [1]}}]}}]
    reject: [{podFailurePolicy: {rules: [{action: Count, onExitCodes: {containerName: other, operator: In, values: [1]}}]}}]
---
type: batch.v1.PodFailurePolicy
fields:
  rules: {maxItems: 20}
---
type: batch.v1.PodFailurePolicyRule
fields:
  action:
    required: true
    enum:
      FailJob: fail the whole Job
      FailIndex: fail this index and do not retry it
      Ignore: retry without counting the failure
      Count: count the failure as usual
    accept: [FailJob, Ignore, Count]
rules:
  - id: job/exit-codes-or-conditions
    exactlyOneOf: [onExitCodes, onPodConditions]
    accept: [{onPodConditions: []}, {onExitCodes: null, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]
    reject: [{onExitCodes: null}, {onPodConditions: [{type: DisruptionTarget, status: "True"}]}]
---
type: batch.v1.PodFailurePolicyOnExitCodesRequirement
fields:
  containerName: {format: dns-label, accept: [report], partOf: job/exit-codes-container-exists}
  operator: {required: true, enum: {In: the exit code is one of the values, NotIn: the exit code is none of the values}}
  values:
    required: true
    maxItems: 255
    unique: true
    inexpressible: null beside 0 passes, though they are one value to the server
    accept: [[1, 2]]
    reject: [[1, 1]]
rules:
  - id: job/exit-code-not-zero
    rule: self.operator != 'In' || !(0 in self.values)
    field: values
    message: without 0 when operator is In
    accept: [{operator: NotIn, values: [0, 1]}]
    reject: [{values: [0, 1]}]
  - id: job/exit-codes-ordered
    rule: self.values.isSorted()
    field: values
    message: in rising order
    inexpressible: compares list items
    accept: [{values: [-1, 2]}]
    reject: [{values: [2, 1]}]
---
type: batch.v1.PodFailurePolicyRule
path: onPodConditions[]
given:
  spec:
    jobTemplate:
      spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}}
fields:
  type: {required: true, format: qualified-name}
  status: {enum: ["True", "False", Unknown], accept: ["True", "False", Unknown], reject: ["true"]}
---
type: batch.v1.PodFailurePolicyRule
given:
  spec:
    jobTemplate:
      spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}}
fields:
  onPodConditions: {maxItems: 20}
---
# Only a Job defaulted the status to True.
type: batch.v1.PodFailurePolicyOnPodConditionsPattern
within: [CronJob]
until: "1.33"
given:
  spec:
    jobTemplate:
      spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}}
fields:
  status: {required: true}
