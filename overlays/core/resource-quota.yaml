# Upstream: pkg/apis/core/validation/validation.go: ValidateResourceQuotaSpec, validateScopeSelector
version: 1
topic: quota
formats:
  quota-resource-name:
    format: qualified-name
    pattern: /|^(requests\.)?hugepages-|^(((requests|limits)\.)?(cpu|memory|ephemeral-storage)|requests\.storage|configmaps|persistentvolumeclaims|pods|replicationcontrollers|resourcequotas|secrets|services(\.(loadbalancers|nodeports))?)$
    message: a quota resource such as pods or requests.cpu, or a name with a prefix, as in count/jobs.batch
    accept: [cpu, limits.memory, requests.storage, requests.hugepages-2Mi, services.nodeports, count/jobs.batch]
    reject: [storage, limits.storage, limits.hugepages-2Mi, deployments, count/a b, ""]
---
type: core.v1.ResourceQuotaSpec
sample: {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {}}
fields:
  hard: {keys: {format: quota-resource-name}, values: {minimum: 0}}
  scopes:
    items:
      enum: &scopes
        BestEffort: pods with no requests or limits
        NotBestEffort: pods with a request or a limit
        Terminating: pods with activeDeadlineSeconds
        NotTerminating: pods without activeDeadlineSeconds
        PriorityClass: pods, by their priority class
        CrossNamespacePodAffinity: pods with affinity terms that reach other namespaces
        VolumeAttributesClass: claims, by their volume attributes class
    accept: [[BestEffort, Terminating], [NotBestEffort, NotTerminating], [PriorityClass, CrossNamespacePodAffinity]]
    reject: [[bestEffort], [""]]
  scopeSelector.matchExpressions[].scopeName:
    required: true
    enum: *scopes
    with: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}}
    accept: [BestEffort, NotBestEffort, Terminating, NotTerminating, PriorityClass, CrossNamespacePodAffinity]
rules:
  - id: quota/attributes-class-scope-unavailable
    rule: >-
      !('VolumeAttributesClass' in self.scopes) &&
      self.scopeSelector.matchExpressions.all(e, e.scopeName != 'VolumeAttributesClass')
    message: no VolumeAttributesClass scope, which this release lacks
    until: "1.32"
    accept: [{scopes: [PriorityClass]}]
    reject: [{scopes: [VolumeAttributesClass]}, {scopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: Exists}]}}]
  - id: quota/scopes-conflict
    rule: >-
      !('BestEffort' in self.scopes && 'NotBestEffort' in self.scopes ||
      'Terminating' in self.scopes && 'NotTerminating' in self.scopes)
    field: scopes
    message: without both a scope and its opposite
    accept: [{scopes: [BestEffort], scopeSelector: {matchExpressions: [{scopeName: NotBestEffort, operator: Exists}]}}]
    reject: [{scopes: [BestEffort, NotBestEffort]}, {scopes: [NotTerminating, Terminating]}]
  - id: quota/best-effort-resources
    rule: >-
      !('BestEffort' in self.scopes || self.scopeSelector.matchExpressions.exists(e, e.scopeName == 'BestEffort')) ||
      self.hard.all(k, k.matches('/|^pods$') && !k.matches('^(requests[.])?hugepages-'))
    field: hard
    message: only pods, or names with a prefix, in the BestEffort scope
    accept: [{scopes: [BestEffort], hard: {pods: 1, count/secrets: 1}}]
    reject:
      - {scopes: [BestEffort], hard: {cpu: 1}}
      - {scopeSelector: {matchExpressions: [{scopeName: BestEffort, operator: Exists}]}, hard: {cpu: 1}}
  - id: quota/pod-scope-resources
    rule: >-
      self.scopes.all(s, s == 'VolumeAttributesClass') &&
      self.scopeSelector.matchExpressions.all(e, e.scopeName == 'VolumeAttributesClass') ||
      self.hard.all(k, k.matches('/|^(pods|((requests|limits)[.])?(cpu|memory))$') && !k.matches('^(requests[.])?hugepages-'))
    field: hard
    message: only pods, cpu and memory, or names with a prefix, in a scope of pods
    accept: [{scopes: [PriorityClass], hard: {pods: 1, limits.cpu: 1, memory: 1Gi, count/secrets: 1}}]
    reject:
      - {scopes: [Terminating], hard: {services: 1}}
      - {scopes: [CrossNamespacePodAffinity], hard: {ephemeral-storage: 1Gi}}
      - {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}, hard: {requests.storage: 1Gi}}
  - id: quota/claim-scope-resources
    rule: >-
      !('VolumeAttributesClass' in self.scopes ||
      self.scopeSelector.matchExpressions.exists(e, e.scopeName == 'VolumeAttributesClass')) ||
      self.hard.all(k, k.matches('/|^(persistentvolumeclaims|requests[.]storage)$'))
    field: hard
    message: only persistentvolumeclaims and requests.storage, or names with a prefix, in the VolumeAttributesClass scope
    since: "1.33"
    accept: [{scopes: [VolumeAttributesClass], hard: {persistentvolumeclaims: 1, requests.storage: 1Gi}}]
    reject: [{scopes: [VolumeAttributesClass], hard: {pods: 1}}]
---
type: core.v1.ResourceQuotaSpec
path: hard
at: spec.hard
rules:
  - id: quota/counts-whole
    rule: >-
      self.all(k, k.matches('kubernetes[.]io/|^requests[.]|^((limits[.])?(cpu|memory|ephemeral-storage)|hugepages-[^/]*)$|^[^/]{245}') ||
      self[k].is('whole-quantity'))
    message: whole numbers for object counts and extended resources
    accept: [{cpu: 0.5, pods: 2000m}, {requests.example.com/gpu: 0.5}]
    reject: [{pods: 0.5}, {count/jobs.batch: 1500m}, {example.com/gpu: "1.5"}]
---
type: core.v1.ScopeSelector
at: spec.scopeSelector
rules:
  - id: quota/selector-scopes-conflict
    rule: >-
      !(self.matchExpressions.exists(e, e.scopeName == 'BestEffort') && self.matchExpressions.exists(e, e.scopeName == 'NotBestEffort') ||
      self.matchExpressions.exists(e, e.scopeName == 'Terminating') && self.matchExpressions.exists(e, e.scopeName == 'NotTerminating'))
    field: matchExpressions
    message: without both a scope and its opposite
    accept: [{matchExpressions: [{scopeName: BestEffort, operator: Exists}, {scopeName: Terminating, operator: Exists}]}]
    reject:
      - matchExpressions: [{scopeName: BestEffort, operator: Exists}, {scopeName: NotBestEffort, operator: Exists}]
      - matchExpressions: [{scopeName: Terminating, operator: Exists}, {scopeName: NotTerminating, operator: Exists}]
---
type: core.v1.ScopedResourceSelectorRequirement
at: spec.scopeSelector.matchExpressions[]
with: {scopeName: PriorityClass, operator: Exists}
fields:
  operator:
    required: true
    enum: {In: the class is one of values, NotIn: the class is none of values, Exists: the scope applies, DoesNotExist: there is no class}
    accept: [Exists, DoesNotExist]
rules:
  - id: quota/selector-exists-only
    rule: >-
      !(self.scopeName in ['BestEffort', 'NotBestEffort', 'Terminating', 'NotTerminating', 'CrossNamespacePodAffinity']) ||
      self.operator in ['', 'Exists']
    field: operator
    message: Exists for this scope
    accept: [{scopeName: BestEffort}]
    reject: [{scopeName: BestEffort, operator: DoesNotExist}, {scopeName: Terminating, operator: In, values: [a]}]
  - id: quota/selector-values-required
    rule: "!(self.operator in ['In', 'NotIn']) || has(self.values)"
    field: values
    message: needed with In and NotIn
    accept: [{operator: In, values: [a]}, {operator: NotIn, values: [""]}]
    reject: [{operator: In}, {operator: NotIn, values: []}]
  - id: quota/selector-values-forbidden
    rule: "!(self.operator in ['Exists', 'DoesNotExist']) || !has(self.values)"
    field: values
    message: empty with Exists and DoesNotExist
    accept: [{values: []}]
    reject: [{values: [a]}, {operator: DoesNotExist, values: [a]}]
