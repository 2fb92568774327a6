# Upstream: pkg/apis/batch/validation/validation.go: validateGangMinCount, validateJobScheduling
# How a Job's pods are scheduled as a group.
version: 1
topic: job
type: batch.v1.JobSpec
gateOn: WorkloadWithJob
since: "1.37"
sample:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: report}
  spec:
    scheduling: {schedulingPolicy: {gang: {}}}
    template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
rules:
  - id: job/gang-within-parallelism
    rule: >-
      !has(self.scheduling.schedulingPolicy.gang.minCount) ||
      (has(self.parallelism) ? self.scheduling.schedulingPolicy.gang.minCount <= self.parallelism
      : self.scheduling.schedulingPolicy.gang.minCount <= 1)
    field: scheduling
    message: given a gang whose minCount is at most parallelism, which is 1 when unset
    inexpressible: compares two numbers
    with: {scheduling: {schedulingPolicy: {gang: {minCount: 4}}}}
    accept: [{parallelism: 4}]
    reject: [{}, {parallelism: 3}]
---
type: batch.v1.JobSchedulingConfiguration
gateOn: WorkloadWithJob
since: "1.37"
rules:
  - id: job/disrupt-all-needs-gang
    rule: "!has(self.disruptionMode.all) || !has(self.schedulingPolicy.basic)"
    field: disruptionMode
    message: single or unset when schedulingPolicy is basic
    with: {disruptionMode: {all: {}}}
    accept: [{}]
    reject: [{schedulingPolicy: {gang: null, basic: {}}}]
