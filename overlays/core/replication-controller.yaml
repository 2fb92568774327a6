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
    message: a selector that matches the template's labels
    inexpressible: compares two maps
    accept: [{selector: {app: web}}]
    reject: [{selector: {app: db}}]
  # A schema can only ask for keys that it names, so it names the customary ones.
  - id: replication-controller/template-has-selected-labels
    rule: >-
      !has(self.template.metadata.labels) || ['app', 'name', 'k8s-app', 'component', 'role', 'tier', 'version']
      .all(k, !(k in self.selector) || k in self.template.metadata.labels)
    field: template
    message: a template whose metadata.labels has every key of the selector
    partOf: replication-controller/selector-matches-template
    accept: [{selector: {tier: front}, template: {metadata: {labels: {tier: front}}}}]
    reject: [{selector: {tier: front}}]
