# Upstream: pkg/apis/apps/validation/validation.go: ValidateStatefulSetSpec, validateRollingUpdateStatefulSet
# The ways to update a StatefulSet that replace more than one pod at a time.
version: 1
topic: stateful-set
type: apps.v1.StatefulSetUpdateStrategy
gateOn: MaxUnavailableStatefulSet
sample:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    selector: {matchLabels: {app: db}}
    template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}}
at: spec.updateStrategy
fields:
  rollingUpdate.maxUnavailable:
    minimum: 1
    pattern: ^0*(100|[1-9][0-9]?)%$
    message: an unquoted number from 1 up, or a percentage from 1% to 100%
    accept: [1, 200, 1%, 100%, 010%]
    reject: [0, -1, 0%, 101%, "1", ""]
---
type: apps.v1.StatefulSetUpdateStrategy
gateOn: StatefulSetRecreateStrategy
at: spec.updateStrategy
fields:
  type: {enumAlso: [Recreate], meanings: {Recreate: stop all pods before starting new ones}, accept: [Recreate]}
rules:
  - id: stateful-set/recreate-no-rolling-update
    rule: self.type != 'Recreate' || !has(self.rollingUpdate)
    field: rollingUpdate
    message: unset when type is Recreate
    accept: [{type: Recreate}]
    reject: [{type: Recreate, rollingUpdate: {}}]
