# Upstream: pkg/apis/apps/validation/validation.go: ValidateDaemonSetSpec, ValidateDaemonSetUpdateStrategy
version: 1
topic: daemon-set
type: apps.v1.DaemonSetSpec
sample:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    selector: {matchLabels: {app: agent}}
    template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: agent, image: agent}]}}
fields:
  revisionHistoryLimit: {default: 10, minimum: 0}
rules:
  - id: daemon-set/gce-disk-read-only
    rule: self.template.spec.volumes.all(v, !has(v.gcePersistentDisk) || v.gcePersistentDisk.readOnly)
    field: template
    message: a template in which every gcePersistentDisk is readOnly
    onUpdate: ratchet
    gateOff: SkipReadOnlyValidationGCE
    accept: [{template: {spec: {volumes: [{name: data, gcePersistentDisk: {pdName: data, readOnly: true}}]}}}]
    reject: [{template: {spec: {volumes: [{name: data, gcePersistentDisk: {pdName: data}}]}}}]
---
# With OnDelete the server does not read rollingUpdate, so its limits are rules and not field constraints.
type: apps.v1.DaemonSetUpdateStrategy
at: spec.updateStrategy
fields:
  type:
    default: RollingUpdate
    enum: {RollingUpdate: replace pods a few nodes at a time, OnDelete: replace a pod only when it is deleted}
  rollingUpdate.maxSurge: {default: 0}
  rollingUpdate.maxUnavailable: {default: 1}
rules:
  - id: daemon-set/max-surge-format
    rule: self.type != 'RollingUpdate' || self.rollingUpdate.maxSurge.is('int-or-percent-to-100')
    field: rollingUpdate
    message: given a maxSurge that is an unquoted number from 0 up, or a percentage of at most 100%
    with: {rollingUpdate: {maxUnavailable: 0}}
    accept: [{rollingUpdate: {maxSurge: 100%}}, {type: OnDelete, rollingUpdate: {maxSurge: not read}}]
    reject: [{rollingUpdate: {maxSurge: 101%}}, {rollingUpdate: {maxSurge: "1"}}, {rollingUpdate: {maxSurge: -1}}]
  - id: daemon-set/max-unavailable-format
    rule: self.type != 'RollingUpdate' || self.rollingUpdate.maxUnavailable.is('int-or-percent-to-100')
    field: rollingUpdate
    message: given a maxUnavailable that is an unquoted number from 0 up, or a percentage of at most 100%
    accept: [{rollingUpdate: {maxUnavailable: 200}}, {type: OnDelete, rollingUpdate: {maxUnavailable: -1}}]
    reject: [{rollingUpdate: {maxUnavailable: 101%}}, {rollingUpdate: {maxUnavailable: ""}}]
  - id: daemon-set/surge-or-unavailable
    rule: >-
      self.type != 'RollingUpdate'
      || self.rollingUpdate.maxSurge.is('int-or-percent-zero') != self.rollingUpdate.maxUnavailable.is('int-or-percent-zero')
    field: rollingUpdate
    message: 0 in exactly one of maxSurge and maxUnavailable, which are 0 and 1 when unset
    accept: [{rollingUpdate: {}}, {rollingUpdate: {maxSurge: 1, maxUnavailable: 0%}}]
    reject: [{rollingUpdate: {maxSurge: 1}}, {rollingUpdate: {maxUnavailable: 0}}]
---
kind: apps/v1/DaemonSet
path: metadata
rules:
  - id: daemon-set/generation-annotation
    rule: >-
      !('deprecated.daemonset.template.generation' in self.annotations)
      || self.annotations['deprecated.daemonset.template.generation'].matches('^[-+]?[0-9]+$')
    field: annotations
    message: a whole number in deprecated.daemonset.template.generation
    inexpressible: a number too large for 64 bits passes
    accept: [{annotations: {deprecated.daemonset.template.generation: "3"}}]
    reject: [{annotations: {deprecated.daemonset.template.generation: ""}}]
