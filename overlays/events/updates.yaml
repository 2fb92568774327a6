# Upstream: pkg/apis/core/validation/events.go: ValidateEventUpdate
# Only series and metadata may change. The same Event may change freely through the core group.
version: 1
topic: event
kind: events.k8s.io/v1/Event
sample:
  apiVersion: events.k8s.io/v1
  kind: Event
  metadata: {name: web.1, namespace: default}
  eventTime: "2024-01-01T00:00:00.000000Z"
  type: Normal
  reportingController: example.com/operator
  reportingInstance: operator-0
  action: Pull
  reason: Pulled
fields:
  action: {immutable: true, reject: [Start]}
  eventTime:
    immutable: "!has(self.eventTime) || !has(oldSelf.eventTime) || timestamp(self.eventTime) != timestamp(oldSelf.eventTime)"
    message: to another instant
    accept: ["2024-01-01T01:00:00.000000+01:00"]
    reject: ["2024-01-01T00:00:01.000000Z"]
  note: {immutable: true, reject: [pulled again]}
  reason: {immutable: true, reject: [Started]}
  regarding: {immutable: true, accept: [{}], reject: [{kind: Pod, name: web}]}
  related: {immutable: true, reject: [{kind: Node, name: worker}]}
  reportingController: {immutable: true, reject: [example.com/other]}
  reportingInstance: {immutable: true, reject: [operator-1]}
  type: {immutable: true, reject: [Warning]}
  deprecatedCount: {immutable: true, reject: [2]}
  deprecatedSource: {immutable: true, reject: [{host: worker}]}
