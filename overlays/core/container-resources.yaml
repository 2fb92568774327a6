# Upstream: pkg/apis/core/validation/validation.go: validateResourceRequirements, validateContainerResourceName
# Requests and limits: of a container, of a whole pod, and a pod's overhead.
version: 1
topic: resources
formats:
  compute-resource-name:
    pattern: ^(cpu|memory|ephemeral-storage|hugepages-[0-9.]*[1-9][0-9.]*([numkMGTPE]|[KMGTPE]i|[eE]-?[0-9]+)?|[a-z0-9]+((-+|\.)[a-z0-9]+)*/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
    notPattern: ^hugepages-.*/|^[^/]{254}
    # A quota must be able to name an extended resource as requests.NAME.
    rule: self.contains('kubernetes.io/') || !self.matches(r'^requests\.|^[^/]{245}')
    message: cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu
    accept: [cpu, memory, ephemeral-storage, example.com/GPU, requests.kubernetes.io/a]
    reject: [gpu, CPU, storage, requests.cpu, hugepages-x, Example.com/gpu, requests.example.com/gpu, ""]
---
define: compute-resources
fields:
  ".": {id: resources/name, keys: {format: compute-resource-name}}
  "[]": {id: resources/non-negative, minimum: 0}
rules:
  - id: resources/extended-whole
    rule: self.all(k, k.matches(r'^[^/]*$|kubernetes\.io/') || self[k].is('whole-quantity'))
    message: whole numbers for resources such as example.com/gpu
    accept: [{cpu: 0.5, kubernetes.io/share: 0.5}]
    reject: [{example.com/gpu: 0.5}, {example.com/gpu: 500m}]
---
define: whole-hugepages
rules:
  - id: resources/hugepages-plainly-whole
    rule: >-
      !(type(self['hugepages-2Mi']) == string && self['hugepages-2Mi'].matches('^[0-9]{0,9}[13579]Mi$')) &&
      !(type(self['hugepages-1Gi']) == string && self['hugepages-1Gi'].matches('^[1-9][0-9]{0,2}Mi$'))
    message: whole pages for hugepages
    partOf: resources/hugepages-whole
    onUpdate: ratchet
    accept: [{hugepages-2Mi: 0}]
    reject: [{hugepages-2Mi: 3Mi}, {hugepages-1Gi: 512Mi}]
  - id: resources/hugepages-whole
    rule: self.all(k, !k.startsWith('hugepages-') || quantity(self[k]).isMultipleOf(quantity(k.substring(10))))
    message: whole pages for hugepages
    inexpressible: divides a quantity by the size in its key
    onUpdate: ratchet
    accept: [{hugepages-64Ki: 0}]
    reject: [{hugepages-64Ki: 96Ki}]
---
type: core.v1.Container
path: [resources.limits, resources.requests]
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.containers[].resources.limits
with: {cpu: 1}
use: [compute-resources, whole-hugepages]
---
topic: overhead
type: core.v1.PodSpec
path: overhead
at: spec.overhead
with: {cpu: 1}
use: [compute-resources, whole-hugepages]
---
type: core.v1.PodSpec
path: overhead
at: spec.overhead
rules:
  - id: overhead/hugepages-need-cpu-or-memory
    rule: "'cpu' in self || 'memory' in self || self.all(k, !k.startsWith('hugepages-'))"
    message: needs cpu or memory beside hugepages
    accept: [{hugepages-2Mi: 2Mi, memory: 1Gi}]
    reject: [{hugepages-2Mi: 2Mi}]
---
topic: resources
type: core.v1.Container
path: resources
at: spec.containers[].resources
rules:
  - id: resources/hugepages-need-cpu-or-memory
    rule: >-
      self.limits.all(k, !k.startsWith('hugepages-')) ||
      'cpu' in self.limits || 'memory' in self.limits || 'cpu' in self.requests || 'memory' in self.requests
    field: limits
    message: without hugepages unless cpu or memory is requested or limited
    with: {limits: {hugepages-2Mi: 2Mi}}
    accept: [{requests: {cpu: 0}}, {limits: {memory: 1Gi}}]
    reject: [{}, {limits: {ephemeral-storage: 1Gi}}]
---
# Up to 1.28 a claim's resources have this type too.
type: core.v1.ResourceRequirements
except: [core.v1.PersistentVolumeClaimSpec]
at: spec.containers[].resources
rules:
  - id: resources/fixed-needs-some-limit
    rule: >-
      (self.requests.all(k, !k.startsWith('hugepages-')) || self.limits.exists(k, k.startsWith('hugepages-'))) &&
      (self.requests.all(k, k.matches(r'^[^/]*$|kubernetes\.io/')) || !self.limits.all(k, k.matches(r'^[^/]*$|kubernetes\.io/')))
    field: limits
    message: must repeat each request for hugepages or a resource such as example.com/gpu
    partOf: resources/fixed-equals-limit
    accept: [{requests: {example.com/gpu: 1}, limits: {example.com/gpu: 1}}, {requests: {kubernetes.io/share: 1}}]
    reject: [{requests: {example.com/gpu: 1}}, {requests: {hugepages-2Mi: 2Mi}, limits: {cpu: 1}}]
  - id: resources/fixed-equals-limit
    rule: >-
      self.requests.all(k, !k.startsWith('hugepages-') && k.matches(r'^[^/]*$|kubernetes\.io/') ||
        k in self.limits && quantity(self.limits[k]).compareTo(quantity(self.requests[k])) == 0)
    field: limits
    message: must repeat each request for hugepages or a resource such as example.com/gpu
    inexpressible: compares two quantities
    spotChecks: 1
    accept: [{requests: {example.com/gpu: 2}, limits: {example.com/gpu: "2"}}]
    reject: [{requests: {example.com/gpu: 1}, limits: {example.com/gpu: 2}}]
  - id: resources/request-within-limit
    rule: self.requests.all(k, !(k in self.limits) || quantity(self.requests[k]).compareTo(quantity(self.limits[k])) <= 0)
    field: requests
    message: no greater than the limit for the same resource
    inexpressible: compares two quantities
    formerly: [resources/cpu-plainly-within-limit, resources/memory-plainly-within-limit]
    accept:
      - {requests: {cpu: 1}, limits: {cpu: 1000m}}
      - {requests: {cpu: 0}, limits: {cpu: 0}}
      - {requests: {cpu: 1}, limits: {cpu: 0.9999}}
      - {requests: {cpu: 1}, limits: {cpu: "0.9999"}}
      - {requests: {cpu: 500m}, limits: {cpu: 499.5m}}
      - {requests: {memory: 1G, cpu: 2}, limits: {memory: 954Mi}}
      - {requests: {memory: 1.5Gi}, limits: {memory: 1536Mi}}
    reject:
      - {requests: {cpu: 2}, limits: {cpu: 1}}
      - {requests: {cpu: 100m}, limits: {cpu: 0}}
      - {requests: {cpu: "1.5"}, limits: {cpu: 0.5}}
      - {requests: {memory: 64Mi}, limits: {memory: 512m}}
      - {requests: {memory: 1Gi}, limits: {memory: 512Mi}}
