# Upstream: pkg/apis/core/validation/events.go: ValidateEventCreate, legacyValidateEvent
version: 1
topic: core-event
kind: core/Event
sample:
  apiVersion: v1
  kind: Event
  metadata: {name: web.1, namespace: default}
  involvedObject: {kind: Pod, name: web, namespace: default}
fields:
  type:
    meanings: {Normal: nothing is wrong, Warning: something may be wrong}
rules:
  - id: core-event/namespace-required
    rule: >-
      has(self.involvedObject.__namespace__) || self.metadata.__namespace__ in ['', 'default'] ||
      has(self.eventTime) && self.metadata.__namespace__ == 'kube-system'
    field: involvedObject
    message: needed with a namespace, unless the event is in the default namespace
    accept: [{involvedObject: null}]
    reject: [{metadata: {namespace: kube-system}, involvedObject: null}]
  - id: core-event/namespace-format
    rule: has(self.eventTime) || !has(self.involvedObject.__namespace__) || self.involvedObject.__namespace__.is('dns-label')
    field: involvedObject
    message: in the event's own namespace
    partOf: core-event/same-namespace
    accept: [{}]
    reject: [{involvedObject: {namespace: Default}}]
  - id: core-event/same-namespace
    rule: >-
      has(self.eventTime) || !has(self.involvedObject.__namespace__) || !has(self.metadata.__namespace__) ||
      self.involvedObject.__namespace__ == self.metadata.__namespace__
    field: involvedObject
    message: in the event's own namespace
    inexpressible: compares two namespaces
    spotChecks: 6
    accept: [{}]
    reject: [{involvedObject: {namespace: other}}]
---
# An event with an eventTime must also say who did what.
kind: core/Event
with:
  eventTime: "2024-01-01T00:00:00.000000Z"
  reportingComponent: example.com/operator
  reportingInstance: operator-0
  action: Pull
  reason: Pulled
rules:
  - id: core-event/reporting-component
    rule: "!has(self.eventTime) || self.reportingComponent.is('qualified-name')"
    field: reportingComponent
    message: needed with eventTime, as a name such as example.com/operator
    accept: [{}, {eventTime: null, reportingComponent: a b}]
    reject: [{reportingComponent: null}, {reportingComponent: a b}]
  - id: core-event/reporting-instance
    rule: "!has(self.eventTime) || has(self.reportingInstance) && size(self.reportingInstance) <= 128"
    field: reportingInstance
    message: needed with eventTime, of at most 128 characters
    inexpressible: counts characters where the server counts bytes
    accept: [{eventTime: null, reportingInstance: null}]
    reject: [{reportingInstance: null}]
  - id: core-event/action
    rule: "!has(self.eventTime) || has(self.action) && size(self.action) <= 128"
    field: action
    message: needed with eventTime, of at most 128 characters
    inexpressible: counts characters where the server counts bytes
    accept: [{eventTime: null, action: null}]
    reject: [{action: ""}]
  - id: core-event/reason
    rule: "!has(self.eventTime) || has(self.reason) && size(self.reason) <= 128"
    field: reason
    message: needed with eventTime, of at most 128 characters
    inexpressible: counts characters where the server counts bytes
    accept: [{eventTime: null, reason: null}]
    reject: [{reason: null}]
  - id: core-event/message-length
    rule: "!has(self.eventTime) || size(self.message) <= 1024"
    field: message
    message: at most 1024 characters when eventTime is set
    inexpressible: counts characters where the server counts bytes
    accept: [{message: Pulled the image}]
    reject:
      - message: >-
          long long long long long long long long long long long long long long long long long long long long
          long long long long long long long long long long long long long long long long long long long long
          long long long long long long long long long long long long long long long long long long long long
          long long long long long long long long long long long long long long long long long long long long
          long long long long long long long long long long long long long long long long long long long long
          long long long long long long long long long long long long long long long long long long long long
          long long long long long long long long long long long long long long long long long long long long
          long long long long long long long long long long long long long long long long long long long long
          long long long long long long long long long long long long long long long long long long long long
          long long long long long long long long long long long long long long long long long long long long
          long long long long long long long long long long long long long long long long long long long long
