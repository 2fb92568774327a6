# Upstream: pkg/apis/core/validation/validation.go: ValidateLimitRange
version: 1
topic: limit-range
formats:
  limit-resource-name:
    format: qualified-name
    pattern: /|^(requests\.)?hugepages-|^(((requests|limits)\.)?(cpu|memory|ephemeral-storage)|(requests\.)?storage|configmaps|persistentvolumeclaims|pods|replicationcontrollers|resourcequotas|secrets|services(\.(loadbalancers|nodeports))?)$
    message: a resource such as cpu, memory or storage, or a name with a prefix, as in example.com/gpu
    accept: [cpu, hugepages-2Mi, example.com/gpu]
    reject: [gpu, CPU, limits.storage, example.com/a b, ""]
  limit-container-resource-name:
    rule: >-
      self.matches('^(cpu|memory|ephemeral-storage)$|^hugepages-|kubernetes[.]io/') ||
      self.contains('/') && !self.startsWith('requests.')
    message: cpu, memory, ephemeral-storage, hugepages-SIZE or an extended resource
    inexpressible: a prefix of 245 to 253 characters passes, which is too long for an extended resource
    accept: [cpu, hugepages-2Mi, example.com/gpu]
    reject: [storage, requests.example.com/gpu]
---
type: core.v1.LimitRangeSpec
sample: {apiVersion: v1, kind: LimitRange, metadata: {name: team}, spec: {limits: [{type: Container}]}}
fields:
  limits: {unique: [type]}
rules:
  - id: limit-range/standard-type-once
    rule: >-
      self.limits.filter(l, l.type == 'Container').size() <= 1 && self.limits.filter(l, l.type == 'Pod').size() <= 1 &&
      self.limits.filter(l, l.type == 'PersistentVolumeClaim').size() <= 1
    field: limits
    message: at most one item of each type
    inexpressible: compares items with each other; a repeated type with a prefix passes
    accept: [{limits: [{type: Container}, {type: Pod}]}]
    reject: [{limits: [{type: Container, max: {cpu: 2}}, {type: Container, min: {cpu: 1}}]}]
---
type: core.v1.LimitRangeItem
fields:
  type:
    required: true
    format: qualified-name
    pattern: /|^(Container|Pod|PersistentVolumeClaim)$
    message: Container, Pod, PersistentVolumeClaim, or a name with a prefix, as in example.com/name
    meanings: {Container: each container, Pod: a pod's containers together, PersistentVolumeClaim: each claim}
    accept: [Container, Pod, example.com/Image]
    reject: [container, Node, a/b/c]
  default: {keys: {format: limit-resource-name}}
  defaultRequest: {keys: {format: limit-resource-name}}
  max: {keys: {format: limit-resource-name}}
  min: {keys: {format: limit-resource-name}}
  maxLimitRequestRatio: {keys: {format: limit-resource-name}}
  # The server rounds up to thousandths first, so 0.9999 passes.
  maxLimitRequestRatio[]:
    id: limit-range/ratio-at-least-one
    exclusiveMinimum: 0.999
    pattern: ^[^-eE]*[1-9]
    notPattern: ^\+?0*(\.(9{0,2}[0-8][0-9]*|9{1,3})|[0-9]{1,3}m|[0-9]{1,5}[un])$
    message: at least 1
    with: {maxLimitRequestRatio: {cpu: 2}}
    accept: [1, 0.9999, "1.5", "0.9999", 1000m, "0.5k"]
    reject: [0, 0.5, -2, "0", "0.5", "0.999", 999m, "-2"]
rules:
  - id: limit-range/container-resources
    rule: >-
      !(self.type in ['Container', 'Pod']) ||
      self.default.all(k, k.is('limit-container-resource-name')) &&
      self.defaultRequest.all(k, k.is('limit-container-resource-name')) &&
      self.max.all(k, k.is('limit-container-resource-name')) &&
      self.min.all(k, k.is('limit-container-resource-name')) &&
      self.maxLimitRequestRatio.all(k, k.is('limit-container-resource-name'))
    message: only cpu, memory, ephemeral-storage, hugepages-SIZE and extended resources for Container and Pod
    accept: [{max: {ephemeral-storage: 1Gi, example.com/gpu: 1}}, {type: example.com/a, max: {pods: 1}}]
    reject: [{max: {storage: 1Gi}}, {type: Pod, min: {requests.cpu: 1}}, {default: {requests.example.com/gpu: 1}}]
  - id: limit-range/pod-without-default
    rule: self.type != 'Pod' || !has(self.default)
    field: default
    message: unset when type is Pod
    accept: [{type: Pod, default: {}}]
    reject: [{type: Pod, default: {cpu: 1}}]
  - id: limit-range/pod-without-default-request
    rule: self.type != 'Pod' || !has(self.defaultRequest)
    field: defaultRequest
    message: unset when type is Pod
    accept: [{type: Pod, defaultRequest: {}}]
    reject: [{type: Pod, defaultRequest: {cpu: 1}}]
  - id: limit-range/claim-needs-storage
    rule: self.type != 'PersistentVolumeClaim' || 'storage' in self.min || 'storage' in self.max
    field: max
    message: PersistentVolumeClaim needs storage here or in min
    with: {type: PersistentVolumeClaim}
    accept: [{min: {storage: 1Gi}}, {max: {storage: 0}}]
    reject: [{}, {max: {cpu: 1}}, {default: {storage: 1Gi}}]
  - id: limit-range/min-within-max
    rule: self.min.all(k, !(k in self.max) || quantity(self.min[k]).compareTo(quantity(self.max[k])) <= 0)
    field: min
    message: at most max for each resource
    inexpressible: compares two quantities
    spotChecks: 4
    accept: [{min: {cpu: 1}, max: {cpu: 1000m}}]
    reject: [{min: {cpu: 2}, max: {cpu: 1}}]
  - id: limit-range/min-within-request
    rule: self.min.all(k, !(k in self.defaultRequest) || quantity(self.min[k]).compareTo(quantity(self.defaultRequest[k])) <= 0)
    field: min
    message: at most defaultRequest for each resource
    inexpressible: compares two quantities
    spotChecks: 4
    accept: [{min: {cpu: 1}, defaultRequest: {cpu: 1000m}}]
    reject: [{min: {cpu: 2}, defaultRequest: {cpu: 1}}]
  - id: limit-range/min-within-default
    rule: self.min.all(k, !(k in self.default) || quantity(self.min[k]).compareTo(quantity(self.default[k])) <= 0)
    field: min
    message: at most default for each resource
    inexpressible: compares two quantities
    spotChecks: 4
    accept: [{min: {cpu: 1}, default: {cpu: 1000m}}]
    reject: [{min: {cpu: 2}, default: {cpu: 1}}]
  - id: limit-range/request-within-default
    rule: self.defaultRequest.all(k, !(k in self.default) || quantity(self.defaultRequest[k]).compareTo(quantity(self.default[k])) <= 0)
    field: defaultRequest
    message: at most default for each resource
    inexpressible: compares two quantities
    spotChecks: 4
    accept: [{defaultRequest: {cpu: 1}, default: {cpu: 1000m}}]
    reject: [{defaultRequest: {cpu: 2}, default: {cpu: 1}}]
  - id: limit-range/request-within-max
    rule: self.defaultRequest.all(k, !(k in self.max) || quantity(self.defaultRequest[k]).compareTo(quantity(self.max[k])) <= 0)
    field: defaultRequest
    message: at most max for each resource
    inexpressible: compares two quantities
    spotChecks: 4
    accept: [{defaultRequest: {cpu: 1}, max: {cpu: 1000m}}]
    reject: [{defaultRequest: {cpu: 2}, max: {cpu: 1}}]
  - id: limit-range/default-within-max
    rule: self.default.all(k, !(k in self.max) || quantity(self.default[k]).compareTo(quantity(self.max[k])) <= 0)
    field: default
    message: at most max for each resource
    inexpressible: compares two quantities
    spotChecks: 4
    accept: [{default: {cpu: 1}, max: {cpu: 1000m}}]
    reject: [{default: {cpu: 2}, max: {cpu: 1}}]
  - id: limit-range/ratio-within-range
    rule: >-
      self.maxLimitRequestRatio.all(k, !(k in self.min && k in self.max) ||
      quantity(self.maxLimitRequestRatio[k]).asApproximateFloat() <=
      quantity(self.max[k]).asApproximateFloat() / quantity(self.min[k]).asApproximateFloat() * 1.000000001)
    field: maxLimitRequestRatio
    message: at most max divided by min for each resource
    inexpressible: divides two quantities
    with: {min: {cpu: 1}, max: {cpu: 2}}
    accept: [{maxLimitRequestRatio: {cpu: 2}}]
    reject: [{maxLimitRequestRatio: {cpu: 3}}]
  - id: limit-range/no-overcommit
    rule: >-
      self.defaultRequest.all(k, !(k in self.default) ||
      !k.startsWith('hugepages-') && (!k.contains('/') || k.contains('kubernetes.io/')) ||
      quantity(self.defaultRequest[k]).compareTo(quantity(self.default[k])) == 0)
    field: defaultRequest
    message: equal to default for huge pages and extended resources
    inexpressible: compares two quantities
    spotChecks: 1
    with: {default: {example.com/gpu: 2}}
    accept: [{defaultRequest: {example.com/gpu: 2}}]
    reject: [{defaultRequest: {example.com/gpu: 1}}]
