# Upstream: pkg/apis/scheduling/validation/validation.go: ValidateWorkloadSpec, ValidatePodGroup
# What holds across the tree of a Workload's templates. The rules of single fields are among the declared ones.
version: 1
topic: workload
type: scheduling.*.WorkloadSpec
since: "1.37"
sample:
  apiVersion: scheduling.k8s.io/v1beta1
  kind: Workload
  metadata: {name: training}
  spec: {podGroupTemplates: [{name: workers, schedulingPolicy: {gang: {minCount: 4}}}]}
rules:
  - id: workload/one-priority
    rule: >-
      [self.podGroupTemplates, self.compositePodGroupTemplates].all(templates, templates.all(a, templates.all(b,
      a.priorityClassName == b.priorityClassName && has(a.priority) == has(b.priority) && a.priority == b.priority)))
    message: templates that all have the same priority and priorityClassName
    inexpressible: compares the items of a list
    accept:
      - podGroupTemplates:
          - &high {name: a, priorityClassName: high, schedulingPolicy: {basic: {}}}
          - {name: b, priorityClassName: high, schedulingPolicy: {basic: {}}}
    reject: [{podGroupTemplates: [*high, {name: b, schedulingPolicy: {basic: {}}}]}]
---
type: scheduling.*.WorkloadSpec
gateOn: CompositePodGroup
with: {podGroupTemplates: null}
rules:
  - id: workload/depth
    rule: >-
      self.compositePodGroupTemplates.all(a, a.compositePodGroupTemplates.all(b,
      b.compositePodGroupTemplates.all(c, !has(c.compositePodGroupTemplates))))
    field: compositePodGroupTemplates
    message: nested at most three deep
    accept:
      - compositePodGroupTemplates: &three
          - name: b
            schedulingPolicy: &basic {basic: {}}
            compositePodGroupTemplates:
              - name: c
                schedulingPolicy: *basic
                compositePodGroupTemplates:
                  - {name: d, schedulingPolicy: *basic, podGroupTemplates: [{name: e, schedulingPolicy: *basic}]}
    reject: [{compositePodGroupTemplates: [{name: a, schedulingPolicy: *basic, compositePodGroupTemplates: *three}]}]
  - id: workload/names-distinct
    rule: >-
      [self.compositePodGroupTemplates.map(a, [a.name] + a.podGroupTemplates.map(p, p.name) +
      a.compositePodGroupTemplates.map(b, [b.name] + b.podGroupTemplates.map(p, p.name) +
      b.compositePodGroupTemplates.map(c, [c.name] + c.podGroupTemplates.map(p, p.name)).flatten()).flatten()).flatten()]
      .all(names, size(names.distinct()) == size(names))
    field: compositePodGroupTemplates
    message: a tree in which no two templates have the same name
    inexpressible: compares names across lists
    accept: [{compositePodGroupTemplates: *three}]
    reject:
      - compositePodGroupTemplates: [{name: a, schedulingPolicy: *basic, podGroupTemplates: [{name: a, schedulingPolicy: *basic}]}]
---
type: scheduling.*.CompositePodGroupTemplate
gateOn: CompositePodGroup
given:
  spec:
    podGroupTemplates: null
    compositePodGroupTemplates:
      - {name: all, schedulingPolicy: {basic: {}}, podGroupTemplates: [{name: workers, schedulingPolicy: {basic: {}}}]}
rules:
  - id: workload/children-required
    atLeastOneOf: [podGroupTemplates, compositePodGroupTemplates]
    accept: [{}]
    reject: [{podGroupTemplates: null}, {podGroupTemplates: []}]
  - id: workload/children-share-priority
    rule: >-
      (self.podGroupTemplates + self.compositePodGroupTemplates).all(t, t.priorityClassName == self.priorityClassName &&
      has(t.priority) == has(self.priority) && t.priority == self.priority)
    message: a template with the same priority and priorityClassName as those inside it
    inexpressible: compares two values
    accept: [{priority: 1, podGroupTemplates: [{name: workers, priority: 1, schedulingPolicy: {basic: {}}}]}]
    reject: [{priority: 0}, {priorityClassName: high}]
---
topic: pod-group
type: scheduling.*.PodGroupSpec
gateOn: CompositePodGroup
sample: {apiVersion: scheduling.k8s.io/v1beta1, kind: PodGroup, metadata: {name: workers}, spec: {schedulingPolicy: {basic: {}}}}
rules:
  - id: pod-group/parent-needs-workload
    rule: "!has(self.parentCompositePodGroupName) || has(self.workloadRef)"
    field: workloadRef
    message: needed with parentCompositePodGroupName
    accept: [{}, {parentCompositePodGroupName: all, workloadRef: {workloadName: training, templateName: workers}}]
    reject: [{parentCompositePodGroupName: all}]
