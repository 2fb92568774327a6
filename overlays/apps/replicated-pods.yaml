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
    rule: selects(self.selector, self.template.metadata.labels)
    field: selector
    message: a selector that matches the template's labels
    inexpressible: compares two maps
    accept: [{template: {metadata: {labels: {tier: front}}}}]
    reject: [{selector: {matchLabels: {app: db}}}]
  - id: workload/template-labels-required
    rule: >-
      has(self.template.metadata.labels)
      || !has(self.selector.matchLabels) && self.selector.matchExpressions.all(e, !(e.operator in ['In', 'Exists']))
    field: template
    message: needs metadata.labels for the selector to match
    partOf: workload/selector-matches-template
    with: {template: {metadata: null}}
    accept: [{selector: {matchLabels: null, matchExpressions: [{key: app, operator: DoesNotExist}]}}]
    reject: [{selector: {matchLabels: {app: web}}}, {selector: {matchLabels: null, matchExpressions: [{key: app, operator: Exists}]}}]
  # A schema can only ask for keys that it names, so it names the customary ones.
  - id: workload/template-has-selected-labels
    rule: >-
      !has(self.template.metadata.labels)
      || ['app', 'name', 'k8s-app', 'component', 'tier', 'release', 'version',
      'app.kubernetes.io/name', 'app.kubernetes.io/instance', 'app.kubernetes.io/component']
      .all(k, !(k in self.selector.matchLabels) || k in self.template.metadata.labels)
    field: template
    message: a template whose metadata.labels has every key of selector.matchLabels
    partOf: workload/selector-matches-template
    accept: [{selector: {matchLabels: {tier: front}}, template: {metadata: {labels: {tier: front}}}}]
    reject: [{selector: {matchLabels: {tier: front}}}]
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
