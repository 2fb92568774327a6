# Upstream: pkg/apis/apps/validation/validation.go: ValidateDeploymentSpec, ValidateDeploymentStrategy
version: 1
topic: deployment
type: apps.v1.DeploymentSpec
sample:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}
fields:
  revisionHistoryLimit: {default: 10, minimum: 0}
  progressDeadlineSeconds: {default: 600, minimum: 1}
rules:
  - id: deployment/deadline-above-min-ready
    rule: "!has(self.minReadySeconds) || self.progressDeadlineSeconds > self.minReadySeconds"
    field: minReadySeconds
    message: less than progressDeadlineSeconds, which is 600 when unset
    inexpressible: compares two numbers
    spotChecks: 4
    formerly: deployment/min-ready-below-default-deadline
    accept: [{minReadySeconds: 7, progressDeadlineSeconds: 8}, {minReadySeconds: 599}, {minReadySeconds: 600, progressDeadlineSeconds: 601}]
    reject: [{minReadySeconds: 7, progressDeadlineSeconds: 7}, {minReadySeconds: 600}]
---
type: apps.v1.DeploymentStrategy
at: spec.strategy
fields:
  type:
    default: RollingUpdate
    enum: {RollingUpdate: replace pods a few at a time, Recreate: stop all pods before starting new ones}
rules:
  - id: deployment/recreate-no-rolling-update
    rule: self.type != 'Recreate' || !has(self.rollingUpdate)
    field: rollingUpdate
    message: unset when type is Recreate
    accept: [{type: Recreate, rollingUpdate: null}, {rollingUpdate: {}}]
    reject: [{type: Recreate, rollingUpdate: {}}]
---
type: apps.v1.RollingUpdateDeployment
at: spec.strategy.rollingUpdate
fields:
  maxSurge: {default: 25%, format: int-or-percent}
  maxUnavailable: {default: 25%, format: int-or-percent-to-100}
rules:
  - id: deployment/surge-and-unavailable-not-both-zero
    rule: "!(self.maxSurge.is('int-or-percent-zero') && self.maxUnavailable.is('int-or-percent-zero'))"
    field: maxUnavailable
    message: above 0 when maxSurge is 0
    accept: [{maxSurge: 0}, {maxUnavailable: 0%}]
    reject: [{maxSurge: 0, maxUnavailable: 0}, {maxSurge: 0%, maxUnavailable: 00%}]
---
kind: apps/v1/Deployment
path: metadata
rules:
  - id: deployment/rollback-annotation
    rule: self.annotations['deprecated.deployment.rollback.to'].matches('^([+]?[0-9]+|-0+)?$')
    field: annotations
    message: a revision number in deprecated.deployment.rollback.to
    inexpressible: a number too large for 64 bits passes
    accept: [{annotations: {deprecated.deployment.rollback.to: "3"}}, {annotations: {deprecated.deployment.rollback.to: ""}}]
    reject: [{annotations: {deprecated.deployment.rollback.to: last}}, {annotations: {deprecated.deployment.rollback.to: "-1"}}]
