# Upstream: pkg/scheduler/apis/config/validation/validation.go: ValidateKubeSchedulerConfiguration
# Upstream: pkg/scheduler/apis/config/validation/validation_pluginargs.go
# A scheduler may be built with other plugins, so their names are not checked.
version: 1
topic: scheduler
type: io.k8s.config.scheduler.*.KubeSchedulerConfiguration
sample: {apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration}
fields:
  parallelism: {minimum: 1}
  percentageOfNodesToScore: {minimum: 0, maximum: 100}
  podInitialBackoffSeconds: {minimum: 1}
  podMaxBackoffSeconds: {minimum: 1}
  profiles: {unique: [schedulerName]}
  profiles[].percentageOfNodesToScore: {minimum: 0, maximum: 100}
  profiles[].pluginConfig: {unique: [name]}
  profiles[].schedulerName: {minLength: 1}
  extenders[].managedResources[].name:
    required: true
    format: qualified-name
    pattern: /
    message: the name of an extended resource, with a domain and a slash
    accept: [example.com/a]
rules:
  - id: scheduler/profile-names
    rule: size(self.profiles) < 2 || self.profiles.all(profile, has(profile.schedulerName))
    field: profiles
    message: needs a schedulerName in each profile, since there are several
    accept: [{profiles: [{}]}, {profiles: [{schedulerName: a}, {schedulerName: b}]}]
    reject: [{profiles: [{schedulerName: a}, {}]}]
---
type: io.k8s.config.scheduler.*.Extender
at: extenders[]
rules:
  - id: scheduler/extender-weight
    rule: "!has(self.prioritizeVerb) || self.weight > 0"
    field: weight
    message: needs to be at least 1 when prioritizeVerb is set
    accept: [{prioritizeVerb: a, weight: 1}]
    reject: [{prioritizeVerb: a}]
---
type: io.k8s.config.scheduler.*.DefaultPreemptionArgs
given: {profiles: [{pluginConfig: [{name: DefaultPreemption}]}]}
at: profiles[].pluginConfig[].args of DefaultPreemption
fields:
  minCandidateNodesPercentage: {minimum: 0, maximum: 100}
  minCandidateNodesAbsolute: {minimum: 0}
---
type: io.k8s.config.scheduler.*.InterPodAffinityArgs
given: {profiles: [{pluginConfig: [{name: InterPodAffinity}]}]}
at: profiles[].pluginConfig[].args of InterPodAffinity
fields:
  hardPodAffinityWeight: {minimum: 0, maximum: 100}
---
type: io.k8s.config.scheduler.*.NodeResourcesBalancedAllocationArgs
given: {profiles: [{pluginConfig: [{name: NodeResourcesBalancedAllocation}]}]}
at: profiles[].pluginConfig[].args of NodeResourcesBalancedAllocation
fields:
  resources: {unique: [name]}
  resources[].weight: {minimum: 1, maximum: 1}
---
type: io.k8s.config.scheduler.*.NodeResourcesFitArgs
given: {profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]}]}
at: profiles[].pluginConfig[].args of NodeResourcesFit
fields:
  ignoredResources[]: {format: qualified-name}
  ignoredResourceGroups[]: {format: qualified-name, notPattern: /, message: a group without a slash, accept: [example.com]}
  scoringStrategy.type: {required: true, enum: [LeastAllocated, MostAllocated, RequestedToCapacityRatio], accept: [LeastAllocated]}
  scoringStrategy.resources[].weight: {minimum: 1, maximum: 100}
---
type: io.k8s.config.scheduler.*.UtilizationShapePoint
given:
  profiles:
    - pluginConfig:
        - name: NodeResourcesFit
          args: {scoringStrategy: {type: RequestedToCapacityRatio, requestedToCapacityRatio: {shape: [{score: 1}]}}}
at: profiles[].pluginConfig[].args of NodeResourcesFit.scoringStrategy.requestedToCapacityRatio.shape[]
fields:
  utilization: {minimum: 0, maximum: 100}
  score: {minimum: 0, maximum: 10}
---
type: io.k8s.config.scheduler.*.PodTopologySpreadArgs
given:
  profiles:
    - pluginConfig:
        - name: PodTopologySpread
          args: {defaultingType: List, defaultConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway}]}
at: profiles[].pluginConfig[].args of PodTopologySpread
fields:
  defaultingType: {enum: [System, List]}
  defaultConstraints: {unique: [topologyKey, whenUnsatisfiable]}
  defaultConstraints[].maxSkew: {required: true, minimum: 1}
  defaultConstraints[].topologyKey: {required: true, format: qualified-name}
  defaultConstraints[].whenUnsatisfiable: {required: true, enum: [DoNotSchedule, ScheduleAnyway]}
  defaultConstraints[].labelSelector: {forbidden: true}
rules:
  - id: scheduler/default-constraints
    rule: "!has(self.defaultConstraints) || self.defaultingType == 'List'"
    field: defaultingType
    message: needs to be List when defaultConstraints is set
    accept: [{defaultingType: System, defaultConstraints: null}]
    reject: [{defaultingType: System}, {defaultingType: null}]
---
type: io.k8s.config.scheduler.*.VolumeBindingArgs
given: {profiles: [{pluginConfig: [{name: VolumeBinding}]}]}
at: profiles[].pluginConfig[].args of VolumeBinding
fields:
  bindTimeoutSeconds: {minimum: 0}
---
type: io.k8s.config.scheduler.*.DynamicResourcesArgs
given: {profiles: [{pluginConfig: [{name: DynamicResources}]}]}
at: profiles[].pluginConfig[].args of DynamicResources
fields:
  filterTimeout: {format: unsigned-duration}
---
type: io.k8s.config.shared.NodeAffinity
given:
  profiles:
    - pluginConfig:
        - name: NodeAffinity
          args:
            addedAffinity:
              requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: ["1"]}]}]}
at: profiles[].pluginConfig[].args of NodeAffinity.addedAffinity
fields:
  requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchExpressions[].key:
    {required: true, format: qualified-name}
  requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchExpressions[].operator:
    {required: true, enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt], accept: [In, NotIn, Gt, Lt]}
