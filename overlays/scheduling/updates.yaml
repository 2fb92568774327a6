# Upstream: pkg/apis/scheduling/validation/validation.go: ValidatePriorityClassUpdate, validateWorkloadSpecUpdate
# Upstream: staging/src/k8s.io/api/scheduling/*/types.go: the +k8s:immutable and +k8s:update tags
version: 1
topic: priority-class
kind: scheduling.k8s.io/v1/PriorityClass
sample: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
fields:
  value: {immutable: true, reject: [2000, null]}
  preemptionPolicy: {immutable: true, accept: [PreemptLowerPriority], reject: [Never]}
---
topic: workload
type: scheduling.v1alpha1.WorkloadSpec
since: "1.35"
sample:
  apiVersion: scheduling.k8s.io/v1alpha1
  kind: Workload
  metadata: {name: training}
  spec: {podGroups: [{name: workers, policy: {gang: {minCount: 4}}}]}
fields:
  controllerRef:
    immutable: has(oldSelf.controllerRef)
    message: once it is set
    from: {kind: Job, name: training}
    reject: [{kind: Job, name: other}]
  podGroups: {immutable: true, reject: [[{name: workers, policy: {gang: {minCount: 2}}}]]}
---
kind: scheduling.k8s.io/v1alpha2/Workload
since: "1.36"
sample:
  apiVersion: scheduling.k8s.io/v1alpha2
  kind: Workload
  metadata: {name: training}
  spec: {podGroupTemplates: [{name: workers, schedulingPolicy: {gang: {minCount: 4}}}]}
fields:
  spec: {immutable: true, reject: [{podGroupTemplates: [{name: workers, schedulingPolicy: {gang: {minCount: 2}}}]}]}
---
topic: pod-group
kind: scheduling.k8s.io/v1alpha2/PodGroup
since: "1.36"
sample: {apiVersion: scheduling.k8s.io/v1alpha2, kind: PodGroup, metadata: {name: workers}, spec: {schedulingPolicy: {gang: {minCount: 4}}}}
fields:
  spec: {immutable: true, reject: [{schedulingPolicy: {gang: {minCount: 2}}}]}
---
# From here on, the size of a gang may change.
kind: [scheduling.k8s.io/v1alpha3/PodGroup, scheduling.k8s.io/v1beta1/PodGroup]
since: "1.37"
sample: {apiVersion: scheduling.k8s.io/v1beta1, kind: PodGroup, metadata: {name: workers}, spec: {schedulingPolicy: {gang: {minCount: 4}}}}
fields:
  spec: {immutable: true, reject: [{schedulingPolicy: {basic: {}}}]}
  spec.schedulingPolicy.gang.minCount: {immutable: false, accept: [2]}
---
kind: scheduling.k8s.io/CompositePodGroup
since: "1.37"
gateOn: CompositePodGroup
sample:
  apiVersion: scheduling.k8s.io/v1alpha3
  kind: CompositePodGroup
  metadata: {name: all}
  spec: {workloadRef: {workloadName: training, templateName: all}, schedulingPolicy: {basic: {}}}
fields:
  spec: {immutable: true, reject: [{workloadRef: {workloadName: other, templateName: all}, schedulingPolicy: {basic: {}}}]}
---
topic: workload
type: [scheduling.v1alpha3.WorkloadSpec, scheduling.v1beta1.WorkloadSpec]
since: "1.37"
sample:
  apiVersion: scheduling.k8s.io/v1beta1
  kind: Workload
  metadata: {name: training}
  spec: {podGroupTemplates: [{name: workers, schedulingPolicy: {gang: {minCount: 4}}}]}
use: [same-templates]
fields:
  controllerRef: {immutable: true, reject: [{kind: Job, name: training}]}
---
define: same-templates
rules:
  - id: workload/templates-stay
    rule: >-
      sets.equivalent(self.podGroupTemplates.map(t, t.name), oldSelf.podGroupTemplates.map(t, t.name)) &&
      sets.equivalent(self.compositePodGroupTemplates.map(t, t.name), oldSelf.compositePodGroupTemplates.map(t, t.name))
    message: given the templates that it had, since none can be added or removed
    accept: [{}]
    reject: [{podGroupTemplates: [{name: others, schedulingPolicy: {basic: {}}}]}]
---
# A template is paired with the earlier one of its name.
define: fixed-template
fields:
  priority: {immutable: true, reject: [1]}
  priorityClassName: {immutable: true, reject: [high]}
  preemptionPolicy: {immutable: true, gateOn: PodGroupPreemptionPolicy, reject: [Never]}
  disruptionMode: {immutable: true, reject: [{all: {}}]}
  schedulingConstraints: {immutable: true, gateOn: TopologyAwareWorkloadScheduling, reject: [{topology: [{key: zone}]}]}
  schedulingPolicy:
    immutable: has(self.schedulingPolicy.gang) != has(oldSelf.schedulingPolicy.gang)
    message: between basic and gang
    reject: [{basic: {}}]
---
type: [scheduling.v1alpha3.PodGroupTemplate, scheduling.v1beta1.PodGroupTemplate]
since: "1.37"
use: [fixed-template]
fields:
  resourceClaims: {immutable: true, gateOn: DRAWorkloadResourceClaims, reject: [[{name: gpu, resourceClaimName: gpu}]]}
---
type: scheduling.*.CompositePodGroupTemplate
since: "1.37"
gateOn: CompositePodGroup
given:
  spec:
    podGroupTemplates: null
    compositePodGroupTemplates:
      - {name: all, schedulingPolicy: {gang: {minGroupCount: 1}}, podGroupTemplates: [{name: workers, schedulingPolicy: {basic: {}}}]}
use: [fixed-template, same-templates]
