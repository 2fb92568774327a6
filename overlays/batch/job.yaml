# Upstream: pkg/apis/batch/validation/validation.go: validateJobSpec, validatePodReplacementPolicy
version: 1
topic: job
type: batch.v1.JobSpec
sample:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: report}
  spec:
    template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
fields:
  parallelism: {minimum: 0}
  completions: {minimum: 0}
  activeDeadlineSeconds: {minimum: 0}
  backoffLimit: {minimum: 0}
  ttlSecondsAfterFinished: {minimum: 0}
  podReplacementPolicy:
    enum:
      TerminatingOrFailed: replace a pod as soon as it starts to stop
      Failed: replace a pod only when it has stopped
---
type: batch.v1.JobSpec
path: template.spec
fields:
  # The default is Always, so it must be set.
  restartPolicy: {enum: [OnFailure, Never], id: job/restart-policy, accept: [OnFailure, Never], reject: [Always, null, ""]}
---
# A CronJob's template keeps these fields even while their gates are off.
kind: batch/v1/Job
path: spec
fields:
  podFailurePolicy: {dropped: true, gateOff: JobPodFailurePolicy}
  successPolicy: {dropped: true, gateOff: JobSuccessPolicy}
  managedBy: {dropped: true, gateOff: JobManagedBy}
  backoffLimitPerIndex: {dropped: true, gateOff: JobBackoffLimitPerIndex}
  maxFailedIndexes: {dropped: true, gateOff: JobBackoffLimitPerIndex}
  podReplacementPolicy: {dropped: true, enum: open, gateOff: JobPodReplacementPolicy}
---
type: batch.v1.JobSpec
sample:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: report}
  spec:
    schedule: "@daily"
    jobTemplate:
      spec:
        template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
fields:
  managedBy:
    - {format: controller-name}
    - {maxLength: 63, id: job/managed-by-length, accept: [a/b]}
