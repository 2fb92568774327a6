# Upstream: pkg/apis/batch/validation/validation.go: ValidateJobSpecUpdate, validatePodTemplateUpdate, validateCompletions,
#   validateGeneratedSelector, ValidateCronJobUpdate, validateCronJobSpec
# Upstream: pkg/registry/batch/job/strategy.go: validationOptionsForJob
# A CronJob's template of a Job may change freely.
version: 1
topic: job
kind: batch/v1/Job
path: spec
sample:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: report}
  spec:
    template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
fields:
  template:
    immutable: true
    accept: [{spec: {restartPolicy: Never, dnsPolicy: ClusterFirst, containers: [{name: report, image: report}]}}]
    reject:
      - {spec: {restartPolicy: Never, containers: [{name: report, image: "report:2"}]}}
      - {spec: {restartPolicy: OnFailure, containers: [{name: report, image: report}]}}
  selector:
    immutable: true
    with: {manualSelector: true, template: {metadata: {labels: {app: report, tier: batch}}}}
    from: {matchLabels: {app: report}}
    accept: [{matchLabels: {app: report}}]
    reject: [{matchLabels: {tier: batch}}]
  completionMode: {immutable: true, with: {completions: 1}, accept: [NonIndexed], reject: [Indexed]}
  completions:
    - {immutable: true, gateOff: ElasticIndexedJob, accept: [1], reject: [2]}
    - immutable: >-
        self.completionMode != 'Indexed' ||
        (has(self.completions) ? self.completions : 1) != (has(self.parallelism) ? self.parallelism : 1)
      message: unless completionMode is Indexed and parallelism has the new value too
      gateOn: ElasticIndexedJob
      with: {completionMode: Indexed, parallelism: 3}
      from: 5
      accept: [3, 5]
      reject: [4]
  podFailurePolicy:
    immutable: true
    gateOn: JobPodFailurePolicy
    from: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}
    reject: [null, {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}]
  backoffLimitPerIndex:
    immutable: true
    gateOn: JobBackoffLimitPerIndex
    with: {completionMode: Indexed, completions: 3}
    from: 1
    accept: [1]
    reject: [2, null]
  successPolicy:
    immutable: true
    gateOn: JobSuccessPolicy
    with: {completionMode: Indexed, completions: 3}
    reject: [{rules: [{succeededCount: 1}]}]
  managedBy: {immutable: true, gateOn: JobManagedBy, reject: [example.com/queue]}
---
# The server generates a selector and labels on a create alone, and they stay. A manifest that was exported from the cluster
# has them with the Job's uid, which only the cluster knows.
kind: batch/v1/Job
path: spec
rules:
  # kubectl merges an empty selector into the generated one.
  - id: job/selector-stays
    rule: >-
      has(oldSelf.selector) ? has(self.selector) : !has(self.selector) ||
      !has(self.selector.matchExpressions) && size(self.selector.matchLabels) <= 1 &&
      self.selector.matchLabels.all(k, k.endsWith('controller-uid') && size(self.selector.matchLabels[k]) == 36)
    field: selector
    message: must stay as it was, since a Job's selector cannot change
    accept: [{manualSelector: true}]
    reject: [{selector: {matchLabels: {job-name: report}}}]
  - id: job/uid-label-stays
    rule: >-
      self.manualSelector || ['controller-uid', 'batch.kubernetes.io/controller-uid'].all(k,
      !(k in self.template.metadata.labels) || k in oldSelf.template.metadata.labels || size(self.template.metadata.labels[k]) == 36)
    field: template
    message: a template without the controller-uid labels, which the server sets
    accept: [{}]
    reject: [{template: {metadata: {labels: {controller-uid: "1"}}}}]
  - id: job/manual-selector-stays
    rule: "!oldSelf.manualSelector || self.manualSelector || 'controller-uid' in self.template.metadata.labels"
    field: manualSelector
    message: must stay true, since the server generates a selector only for a new Job
    with: {selector: {matchLabels: {app: report}}, template: {metadata: {labels: {app: report}}}}
    from: {manualSelector: true}
    accept: [{manualSelector: true}]
    reject: [{}, {manualSelector: false}]
---
# A suspended Job is taken not to have started, so where its pods will run may still change.
kind: batch/v1/Job
path: spec
gateOn: JobMutableNodeSchedulingDirectives
with: {suspend: true}
fields:
  template.metadata.labels: &while-suspended
    immutable: "!oldSelf.suspend"
    message: unless the Job is already suspended
    accept: [{queue: night}]
  template.metadata.annotations: *while-suspended
  template.spec.nodeSelector: *while-suspended
  template.spec.tolerations: {<<: *while-suspended, accept: [[{key: spot, operator: Exists}]]}
  template.spec.schedulingGates: {<<: *while-suspended, gateOn: PodSchedulingReadiness, accept: [[{name: example.com/quota}]]}
  template.spec.affinity.nodeAffinity:
    <<: *while-suspended
    accept: [{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: gpu, operator: Exists}]}]}}]
---
kind: batch/v1/Job
path: spec
gateOn: MutablePodResourcesForSuspendedJobs
given: {spec: {template: {spec: {initContainers: [{name: setup, image: report}]}}}}
with: {suspend: true}
fields:
  template.metadata: {<<: &while-suspended {immutable: "!oldSelf.suspend", message: unless the Job is already suspended}, accept: [{name: a}]}
  template.spec.containers[].resources: {<<: *while-suspended, accept: [{requests: {cpu: 2}}]}
  template.spec.initContainers[].resources: {<<: *while-suspended, accept: [{requests: {cpu: 2}}]}
---
# Only the size of a gang may change.
kind: batch/v1/Job
path: spec
since: "1.37"
gateOn: WorkloadWithJob
with: {parallelism: 4, scheduling: {schedulingPolicy: {gang: {minCount: 4}}}}
fields:
  scheduling: {immutable: true, reject: [{schedulingPolicy: {basic: {}}}]}
  scheduling.schedulingPolicy.gang.minCount: {immutable: false, accept: [2]}
rules:
  - id: job/gang-stays
    rule: has(self.scheduling.schedulingPolicy.gang) == has(oldSelf.scheduling.schedulingPolicy.gang)
    field: scheduling
    message: must have a gang if and only if the Job was created with one
    accept: [{}]
    reject: [{scheduling: null}]
---
topic: cron-job
type: batch.v1.CronJobSpec
sample:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: report}
  spec:
    schedule: 0 3 * * *
    jobTemplate:
      spec:
        template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
fields:
  timeZone:
    uncheckedOnUpdate: has(oldSelf.timeZone) && self.timeZone == oldSelf.timeZone
    gateOn: CronJobTimeZone
    from: UTC
    accept: [UTC]
    reject: [""]
rules:
  # A schedule that had a zone may keep one.
  - id: cron-job/one-time-zone-on-update
    rule: "!oldSelf.schedule.contains('TZ') || !self.schedule.contains('TZ') || !has(self.timeZone)"
    field: schedule
    message: without TZ or CRON_TZ when timeZone is set
    since: "1.29"
    accept: [{timeZone: UTC}]
