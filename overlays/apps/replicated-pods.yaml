# Upstream: pkg/apis/apps/validation/validation.go: ValidateReplicaSetSpec, ValidatePodTemplateSpecForReplicaSet
# Upstream: pkg/apis/core/validation/validation.go: ValidatePodTemplateSpecForRC
# What the controllers of long-running pods have in common.
version: 1
topic: workload
type:
  - apps.v1.DeploymentSpec
  - apps.v1.ReplicaSetSpec
  - apps.v1.StatefulSetSpec
  - apps.v1.DaemonSetSpec
  - core.v1.ReplicationControllerSpec
sample:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: web}
  spec:
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}
fields:
  minReadySeconds: {minimum: 0}
  template.spec.restartPolicy: {enum: [Always]}
  template.spec.activeDeadlineSeconds: {forbidden: true, message: "unset, since these pods run until they are replaced"}
---
type: [apps.v1.DeploymentSpec, apps.v1.ReplicaSetSpec, apps.v1.StatefulSetSpec, core.v1.ReplicationControllerSpec]
fields:
  replicas: {default: 1, minimum: 0}
---
type: [apps.v1.DeploymentSpec, apps.v1.ReplicaSetSpec, apps.v1.StatefulSetSpec, apps.v1.DaemonSetSpec]
fields:
  selector: {required: true}
rules:
  - id: workload/selector-not-empty
    rule: "!has(self.selector) || has(self.selector.matchLabels) || has(self.selector.matchExpressions)"
    field: selector
    message: a selector with matchLabels or matchExpressions
    accept: [{selector: {matchLabels: null, matchExpressions: [{key: app, operator: Exists}]}}]
    reject: [{selector: {matchLabels: null}}, {selector: {matchLabels: null, matchExpressions: []}}]
---
type: [apps.v1.DeploymentSpec, apps.v1.ReplicaSetSpec, apps.v1.StatefulSetSpec, apps.v1.DaemonSetSpec]
rules:
  - id: workload/selector-matches-template
    rule: >-
      self.selector.matchLabels.all(k, k in self.template.metadata.labels && self.template.metadata.labels[k] == self.selector.matchLabels[k])
      && self.selector.matchExpressions.all(e, e.operator in ['In', 'Exists']
        ? e.key in self.template.metadata.labels && (e.operator == 'Exists' || self.template.metadata.labels[e.key] in e.values)
        : !(e.key in self.template.metadata.labels) || e.operator == 'NotIn' && !(self.template.metadata.labels[e.key] in e.values))
    field: selector
    message: a selector whose keys and values are all in template.metadata.labels
    inexpressible: compares two maps, and of matchExpressions checks only that there are labels
    spotChecks: 24
    formerly: [workload/template-labels-required, workload/template-has-selected-labels]
    accept:
      - {template: {metadata: {labels: {tier: front}}}}
      - {template: {metadata: null}, selector: {matchLabels: null, matchExpressions: [{key: app, operator: DoesNotExist}]}}
      - {selector: {matchExpressions: [{key: app, operator: In, values: [db, web]}, {key: app, operator: NotIn, values: [db]}]}}
    reject:
      - {selector: {matchLabels: {app: db}}}
      - {selector: {matchLabels: {tier: front}}}
      - {template: {metadata: null}, selector: {matchLabels: null, matchExpressions: [{key: app, operator: Exists}]}}
---
type: [apps.v1.DeploymentSpec, apps.v1.ReplicaSetSpec, core.v1.ReplicationControllerSpec]
gateOff: SkipReadOnlyValidationGCE
rules:
  - id: workload/shared-gce-disk-read-only
    rule: self.replicas <= 1 || self.template.spec.volumes.all(v, !has(v.gcePersistentDisk) || v.gcePersistentDisk.readOnly)
    field: replicas
    message: at most 1, unless every gcePersistentDisk is readOnly
    with: {template: {spec: {volumes: [{name: data, gcePersistentDisk: {pdName: data}}]}}}
    accept: [{replicas: 1}]
    reject: [{replicas: 2}]
---
# These kinds parsed their selectors before the server checked the values in every selector.
type: [apps.v1.DeploymentSpec, apps.v1.ReplicaSetSpec, apps.v1.StatefulSetSpec]
until: "1.25"
with: {selector: {matchExpressions: [{key: tier, operator: NotIn, values: [back]}]}}
fields:
  selector.matchExpressions[].values[]: {format: label-value}
