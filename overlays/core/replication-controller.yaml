# Upstream: pkg/apis/core/validation/validation.go: ValidateReplicationControllerSpec, ValidatePodTemplateSpecForRC
# overlays/apps/replicated-pods.yaml holds what this kind shares with the newer controllers.
version: 1
topic: replication-controller
type: core.v1.ReplicationControllerSpec
sample:
  apiVersion: v1
  kind: ReplicationController
  metadata: {name: web}
  spec:
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}
fields:
  template: {required: true}
  selector: {use: [labels], accept: [{app: web}, {}]}
rules:
  # An unset selector is copied from these labels, and a set one must match them.
  - id: replication-controller/template-labels-required
    rule: "!has(self.template) || has(self.template.metadata.labels)"
    field: template
    message: a template with metadata.labels for the selector to match
    accept: [{selector: null}]
    reject: [{template: {metadata: null}}, {selector: {app: web}, template: {metadata: {labels: null}}}]
  - id: replication-controller/selector-matches-template
    rule: self.selector.all(k, k in self.template.metadata.labels && self.template.metadata.labels[k] == self.selector[k])
    field: selector
    message: a selector whose keys and values are all in template.metadata.labels
    inexpressible: compares two maps
    spotChecks: 24
    formerly: replication-controller/template-has-selected-labels
    accept: [{selector: {app: web}}]
    reject: [{selector: {app: db}}, {selector: {tier: front}}]
