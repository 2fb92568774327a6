# Upstream: pkg/apis/core/validation/events.go: ValidateEventCreate, validateV1EventSeries, legacyValidateEvent
version: 1
topic: event
kind: events.k8s.io/v1/Event
# An Event that was made through the core group was held to less.
onUpdate: ratchet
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
  eventTime: {required: true}
  type:
    required: true
    enum: {Normal: nothing is wrong, Warning: something may be wrong}
  reportingController: {required: true, format: qualified-name}
  reportingInstance: {required: true, maxLength: 128, inexpressible: counts characters where the server counts bytes}
  action: {required: true, maxLength: 128, inexpressible: counts characters where the server counts bytes}
  reason: {required: true, maxLength: 128, inexpressible: counts characters where the server counts bytes}
  note: {maxLength: 1024, inexpressible: counts characters where the server counts bytes}
  deprecatedCount: {forbidden: true, deprecated: use series.count}
  # Go's zero time is the same as none.
  deprecatedFirstTimestamp: {pattern: '^0001-01-01T00:00:00([.,]0+)?(Z|[-+]00:00)$', message: left out, deprecated: use eventTime, reject: ["2024-01-01T00:00:00Z"]}
  deprecatedLastTimestamp: {pattern: '^0001-01-01T00:00:00([.,]0+)?(Z|[-+]00:00)$', message: left out, deprecated: use series.lastObservedTime, reject: ["2024-01-01T00:00:00Z"]}
  deprecatedSource: {deprecated: use reportingController and reportingInstance}
  deprecatedSource.component: {forbidden: true}
  deprecatedSource.host: {forbidden: true}
rules:
  - id: event/namespace-required
    rule: has(self.regarding.__namespace__) || self.metadata.__namespace__ in ['', 'default', 'kube-system']
    field: regarding
    message: needed with a namespace, unless the event is in default or kube-system
    accept: [{metadata: {namespace: kube-system}}, {metadata: {namespace: shop}, regarding: {namespace: other}}]
    reject: [{metadata: {namespace: shop}}, {metadata: {namespace: shop}, regarding: {name: web}}]
---
type: events.v1.EventSeries
onUpdate: ratchet
given: {series: {count: 2, lastObservedTime: "2024-01-01T00:00:01.000000Z"}}
fields:
  count: {required: true, minimum: 2}
  lastObservedTime: {required: true}
