# Upstream: pkg/registry/batch/job/strategy.go: PrepareForCreate
# Upstream: pkg/apis/batch/validation/validation.go: validatePodFailurePolicyRule
# The action FailIndex where indexes have no backoff of their own: a Job discards such a rule, and a CronJob keeps it.
version: 1
topic: job
type: batch.v1.PodFailurePolicyRule
within: [Job]
gateOn: JobPodFailurePolicy
gateOff: JobBackoffLimitPerIndex
sample:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: report}
  spec:
    podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1]}}]}
    template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
fields:
  ".": {uncheckedIf: self.action == 'FailIndex', since: "1.29", accept: [{action: FailIndex}]}
  action: {enum: [FailJob, Ignore, Count], until: "1.25", reject: [FailIndex]}
---
type: batch.v1.JobSpec
within: [CronJob]
gateOff: JobBackoffLimitPerIndex
since: "1.29"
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
        podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [1]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
rules:
  - id: job/fail-index-needs-backoff-per-index
    rule: has(self.backoffLimitPerIndex) || self.podFailurePolicy.rules.all(r, r.action != 'FailIndex')
    field: backoffLimitPerIndex
    message: needed when a podFailurePolicy rule has the action FailIndex
    accept: [{backoffLimitPerIndex: 1}]
    reject: [{}]
