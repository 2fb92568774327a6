# Upstream: pkg/apis/batch/validation/validation.go: validateGeneratedSelector, ValidateJobSpec
# Upstream: pkg/registry/batch/job/strategy.go: generateSelector
# Unless manualSelector is true, the server labels the pods with the Job's name and new uid, and selects on those.
version: 1
kind: batch/v1/Job
sample:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: report}
  spec:
    template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
rules:
  - id: job/name-fits-label
    rule: self.spec.manualSelector || size(self.metadata.name) <= 63
    field: metadata
    message: named in at most 63 characters, since the name becomes a label
    with: {metadata: {name: a-name-of-sixty-four-characters-is-one-too-long-for-a-labels-val}}
    accept: [{spec: {manualSelector: true, selector: {}}}]
    reject: [{spec: {manualSelector: false}}]
  - id: job/name-label-agrees
    rule: >-
      self.spec.manualSelector || !('job-name' in self.spec.template.metadata.labels)
      || self.spec.template.metadata.labels['job-name'] == self.metadata.name
    field: spec
    message: given a template whose job-name label is the Job's name
    inexpressible: compares two values
    spotChecks: 2
    accept: [{spec: {template: {metadata: {labels: {job-name: report}}}}}]
    reject: [{spec: {template: {metadata: {labels: {job-name: other}}}}}]
  - id: job/prefixed-name-label-agrees
    rule: >-
      self.spec.manualSelector || !('batch.kubernetes.io/job-name' in self.spec.template.metadata.labels)
      || self.spec.template.metadata.labels['batch.kubernetes.io/job-name'] == self.metadata.name
    field: spec
    message: given a template whose batch.kubernetes.io/job-name label is the Job's name
    inexpressible: compares two values
    spotChecks: 2
    since: "1.29"
    accept: [{spec: {template: {metadata: {labels: {batch.kubernetes.io/job-name: report}}}}}]
    reject: [{spec: {template: {metadata: {labels: {batch.kubernetes.io/job-name: other}}}}}]
---
kind: batch/v1/Job
path: spec
rules:
  - id: job/manual-selector-needs-selector
    rule: "!self.manualSelector || has(self.selector)"
    field: selector
    message: needed when manualSelector is true
    onUpdate: skip
    accept: [{manualSelector: true, selector: {}}]
    reject: [{manualSelector: true}]
  - id: job/selector-matches-template
    rule: >-
      !self.manualSelector ||
      self.selector.matchLabels.all(k, k in self.template.metadata.labels && self.template.metadata.labels[k] == self.selector.matchLabels[k])
      && self.selector.matchExpressions.all(e, e.operator in ['In', 'Exists']
        ? e.key in self.template.metadata.labels && (e.operator == 'Exists' || self.template.metadata.labels[e.key] in e.values)
        : !(e.key in self.template.metadata.labels) || e.operator == 'NotIn' && !(self.template.metadata.labels[e.key] in e.values))
    field: selector
    message: a selector whose keys and values are all in template.metadata.labels
    inexpressible: compares two maps, and of matchExpressions checks only that there are labels
    spotChecks: 8
    formerly: job/template-labels-required
    with: {manualSelector: true, selector: {matchLabels: {app: report}}}
    accept: [{template: {metadata: {labels: {app: report}}}}]
    reject: [{template: {metadata: {labels: {app: other}}}}, {}]
  - id: job/selector-needs-manual
    rule: self.manualSelector || self.selector.matchLabels.all(k, k in ['job-name', 'batch.kubernetes.io/job-name'])
    field: selector
    message: unset unless manualSelector is true
    inexpressible: compares two values; a job-name other than the Job's passes
    onUpdate: skip
    accept: [{selector: {}}, {selector: {matchLabels: {job-name: report}}}]
    reject:
      - {selector: {matchLabels: {app: report}}, template: {metadata: {labels: {app: report}}}}
      - {selector: {matchLabels: {controller-uid: "1"}}}
  # The labels with a prefix came between two proven releases, so any test of them passes here.
  - id: job/selector-expressions-need-manual
    rule: >-
      self.manualSelector || self.selector.matchExpressions.all(e,
      e.key.matches('^batch[.]kubernetes[.]io/(job-name|controller-uid)$')
      || (e.key in ['job-name', 'controller-uid'] ? e.operator != 'DoesNotExist' : !(e.operator in ['In', 'Exists'])))
    field: selector
    message: unset unless manualSelector is true
    inexpressible: compares two values; values that do not fit the Job's name or uid pass
    until: "1.28"
    onUpdate: skip
    accept: [{selector: {matchExpressions: [{key: app, operator: DoesNotExist}, {key: job-name, operator: Exists}]}}]
    reject:
      - {selector: {matchExpressions: [{key: app, operator: Exists}]}}
      - {selector: {matchExpressions: [{key: job-name, operator: DoesNotExist}]}}
  - id: job/selector-expressions-need-manual
    rule: >-
      self.manualSelector || self.selector.matchExpressions.all(e,
      e.key.matches('^(batch[.]kubernetes[.]io/)?(job-name|controller-uid)$')
      ? e.operator != 'DoesNotExist' : !(e.operator in ['In', 'Exists']))
    field: selector
    message: unset unless manualSelector is true
    inexpressible: compares two values; values that do not fit the Job's name or uid pass
    since: "1.29"
    accept: [{selector: {matchExpressions: [{key: app, operator: DoesNotExist}, {key: job-name, operator: Exists}]}}]
    reject:
      - {selector: {matchExpressions: [{key: app, operator: Exists}]}}
      - {selector: {matchExpressions: [{key: job-name, operator: DoesNotExist}]}}
  - id: job/no-uid-label
    rule: self.manualSelector || !('controller-uid' in self.template.metadata.labels)
    field: template
    message: a template without the controller-uid label, which the server sets
    onUpdate: skip
    with: {template: {metadata: {labels: {controller-uid: "1"}}}}
    accept: [{manualSelector: true, selector: {}}]
    reject: [{manualSelector: false}]
  - id: job/no-prefixed-uid-label
    rule: self.manualSelector || !('batch.kubernetes.io/controller-uid' in self.template.metadata.labels)
    field: template
    message: a template without the batch.kubernetes.io/controller-uid label, which the server sets
    onUpdate: skip
    since: "1.29"
    with: {template: {metadata: {labels: {batch.kubernetes.io/controller-uid: "1"}}}}
    accept: [{manualSelector: true, selector: {}}]
    reject: [{manualSelector: false}]
