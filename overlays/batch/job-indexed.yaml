# Upstream: pkg/apis/batch/validation/validation.go: ValidateJob, validateJobSpec
version: 1
topic: job
type: batch.v1.JobSpec
sample:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: report}
  spec:
    completionMode: Indexed
    completions: 5
    template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
fields:
  completionMode:
    default: NonIndexed
    enum: {NonIndexed: any pod's success counts, Indexed: one pod must succeed for each index}
  backoffLimitPerIndex: {minimum: 0}
  maxFailedIndexes: {minimum: 0, maximum: 100000, with: {backoffLimitPerIndex: 1, completions: 100000}}
rules:
  - id: job/indexed-parallelism
    rule: self.completionMode != 'Indexed' || self.parallelism <= 100000
    field: parallelism
    message: at most 100000 when completionMode is Indexed
    accept: [{parallelism: 100000}, {parallelism: 100001, completionMode: NonIndexed}]
    reject: [{parallelism: 100001}]
---
# The sample is a CronJob, which keeps these fields even while their gate is off.
type: batch.v1.JobSpec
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
        template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
rules:
  - id: job/backoff-per-index-needs-indexed
    rule: "!has(self.backoffLimitPerIndex) || self.completionMode == 'Indexed'"
    field: backoffLimitPerIndex
    message: unset unless completionMode is Indexed
    accept: [{backoffLimitPerIndex: 0}]
    reject: [{backoffLimitPerIndex: 0, completionMode: null}]
  - id: job/max-failed-needs-backoff-per-index
    rule: "!has(self.maxFailedIndexes) || has(self.backoffLimitPerIndex)"
    field: backoffLimitPerIndex
    message: needed with maxFailedIndexes
    accept: [{maxFailedIndexes: 0, backoffLimitPerIndex: 0}]
    reject: [{maxFailedIndexes: 0}]
  - id: job/max-failed-within-completions
    rule: "!has(self.completions) || self.maxFailedIndexes <= self.completions"
    field: maxFailedIndexes
    message: at most completions
    inexpressible: compares two numbers
    spotChecks: 6
    with: {backoffLimitPerIndex: 1}
    accept: [{maxFailedIndexes: 5}]
    reject: [{maxFailedIndexes: 6}]
  - id: job/many-completions-max-failed
    rule: >-
      self.completions <= 100000 || !has(self.backoffLimitPerIndex)
      || has(self.maxFailedIndexes) && self.maxFailedIndexes <= 10000
    field: maxFailedIndexes
    message: set it to at most 10000, with backoffLimitPerIndex and over 100000 completions
    with: {completions: 100001, backoffLimitPerIndex: 1}
    accept: [{maxFailedIndexes: 10000}, {completions: 100000}]
    reject: [{maxFailedIndexes: null}, {maxFailedIndexes: 10001}]
  - id: job/many-completions-parallelism
    rule: self.completions <= 100000 || !has(self.backoffLimitPerIndex) || self.parallelism <= 10000
    field: parallelism
    message: at most 10000, with backoffLimitPerIndex and over 100000 completions
    with: {completions: 100001, backoffLimitPerIndex: 1, maxFailedIndexes: 1}
    accept: [{parallelism: 10000}]
    reject: [{parallelism: 10001}]
---
# A Job with neither completions nor parallelism gets 1 for both. A CronJob's template does not.
kind: batch/v1/Job
path: spec
sample:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: report}
  spec:
    completionMode: Indexed
    completions: 5
    template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
rules:
  - id: job/indexed-needs-completions
    rule: self.completionMode != 'Indexed' || has(self.completions) || !has(self.parallelism)
    field: completions
    message: needed when completionMode is Indexed
    accept: [{completions: null}, {completions: 0, parallelism: 2}]
    reject: [{completions: null, parallelism: 2}]
  - id: job/max-failed-within-default-completions
    rule: has(self.completions) || self.maxFailedIndexes <= 1
    field: maxFailedIndexes
    message: at most completions, which is 1 when unset
    partOf: job/max-failed-within-completions
    gateOn: JobBackoffLimitPerIndex
    with: {completions: null, backoffLimitPerIndex: 1}
    accept: [{maxFailedIndexes: 1}]
    reject: [{maxFailedIndexes: 2}]
---
# The last pod's host name is the Job's name, a dash and the last index. A generated name is five longer than its prefix.
kind: batch/v1/Job
rules:
  - id: job/indexed-name-no-dots
    rule: >-
      self.spec.completionMode != 'Indexed' || has(self.spec.completions) && self.spec.completions <= 0
      || (has(self.metadata.name) ? !self.metadata.name.contains('.') : !self.metadata.generateName.contains('.'))
    field: metadata
    message: named without dots when completionMode is Indexed, since the name goes into host names
    accept: [{metadata: {name: a.b}, spec: {completions: 0}}, {metadata: {generateName: a.b-}}]
    reject: [{metadata: {name: a.b}}, {metadata: {name: null, generateName: a.b-}}]
  - id: job/indexed-name-length
    rule: >-
      self.spec.completionMode != 'Indexed' || has(self.spec.completions) && self.spec.completions <= 0
      || (has(self.metadata.name)
      ? size(self.metadata.name) <= 61
      && (self.spec.completions <= 10 || size(self.metadata.name) <= 60)
      && (self.spec.completions <= 100 || size(self.metadata.name) <= 59)
      && (self.spec.completions <= 1000 || size(self.metadata.name) <= 58)
      && (self.spec.completions <= 10000 || size(self.metadata.name) <= 57)
      && (self.spec.completions <= 100000 || size(self.metadata.name) <= 56)
      : size(self.metadata.generateName) <= 56
      && (self.spec.completions <= 10 || size(self.metadata.generateName) <= 55)
      && (self.spec.completions <= 100 || size(self.metadata.generateName) <= 54))
    field: metadata
    message: named so that the name, a dash and the last index fit in 63 characters
    inexpressible: adds two lengths; counts up to six digits of an index, or three with generateName
    with: {metadata: {name: a-name-of-sixty-one-characters-leaves-room-for-a-single-digit}}
    accept: [{spec: {completions: 10}}]
    reject: [{spec: {completions: 11}}]
