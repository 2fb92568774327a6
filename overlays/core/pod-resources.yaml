# Upstream: pkg/apis/core/validation/validation.go: validatePodResources, validatePodResourceClaims
# Resources of the pod as a whole, and the claims for devices that its containers share.
version: 1
topic: pod-resources
formats:
  pod-resource-name:
    pattern: ^(cpu|memory|hugepages-[0-9.]*[1-9][0-9.]*([numkMGTPE]|[KMGTPE]i|[eE]-?[0-9]+)?)$
    maxLength: 63
    message: cpu, memory or hugepages-SIZE
    accept: [cpu, memory]
    reject: [ephemeral-storage, example.com/gpu, hugepages-, hugepages-2MB]
---
type: core.v1.PodSpec
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
fields:
  resources: {dropped: true, gateOff: PodLevelResources}
  resourceClaims:
    - {dropped: true, gateOff: DynamicResourceAllocation}
    - {unique: [name], gateOn: DynamicResourceAllocation, with: {resourceClaims: [{name: gpu, resourceClaimName: gpu}]}}
---
type: core.v1.PodSpec
path: [resources.limits, resources.requests]
gateOn: PodLevelResources
at: spec.resources.limits
with: {cpu: 1}
fields:
  ".":
    - {id: pod-resources/name, keys: {enum: [cpu, memory]}, until: "1.32", reject: [{hugepages-2Mi: 2Mi}]}
    - {id: pod-resources/name, keys: {format: pod-resource-name}, since: "1.33"}
  "[]": {id: pod-resources/non-negative, minimum: 0}
use: [whole-hugepages]
---
type: core.v1.PodSpec
fields:
  resources.claims:
    forbidden: true
    gateOn: PodLevelResources
    message: unset, since claims belong to a container's resources
    reject: [[]]
rules:
  # A Pod takes its missing requests from its containers first.
  - id: pod-resources/hugepages-need-cpu-or-memory
    rule: >-
      self.resources.limits.all(k, !k.startsWith('hugepages-')) ||
      self.resources.limits.exists(k, k in ['cpu', 'memory']) || self.resources.requests.exists(k, k in ['cpu', 'memory']) ||
      self.containers.exists(c, has(c.resources.limits) || has(c.resources.requests)) ||
      self.initContainers.exists(c, has(c.resources.limits) || has(c.resources.requests))
    field: resources
    message: without hugepages unless cpu or memory is requested or limited
    inexpressible: passes when a container has any request or limit, even of another resource
    since: "1.33"
    gateOn: PodLevelResources
    with: {resources: {limits: {hugepages-2Mi: 2Mi}}}
    accept: [{resources: {requests: {cpu: 1}}}, {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]}]
    reject: [{}]
  - id: pod-resources/cover-containers
    rule: coversContainers(self.resources, self.containers, self.initContainers)
    field: resources
    message: no less than the containers' summed requests, or than any container's limit
    inexpressible: adds and compares quantities
    gateOn: PodLevelResources
    with: {containers: [{name: app, image: app, resources: {limits: {cpu: 2}, requests: {cpu: 2}}}]}
    accept: [{resources: {requests: {cpu: 2}}}]
    reject: [{resources: {requests: {cpu: 1}}}, {resources: {limits: {cpu: 1}}}]
  - id: claims/names-a-pod-claim
    rule: (self.containers + self.initContainers).all(c, c.resources.claims.all(u, self.resourceClaims.exists(r, r.name == u.name)))
    field: resourceClaims
    message: needs a claim for each name in a container's resources.claims
    inexpressible: looks a name up in another list
    gateOn: DynamicResourceAllocation
    spotChecks: 0
    formerly: claims/needs-pod-claims
    with: {containers: [{name: app, image: app, resources: {claims: [{name: gpu}]}}]}
    accept: [{resourceClaims: [{name: gpu, resourceClaimName: gpu}]}]
    reject: [{resourceClaims: [{name: nic, resourceClaimName: nic}]}, {}]
---
type: core.v1.PodTemplateSpec
path: spec.resources
since: "1.33"
gateOn: PodLevelResources
sample:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: web}
  template: {spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}], resources: {limits: {hugepages-2Mi: 2Mi}}}}
rules:
  - id: pod-resources/template-hugepages-need-cpu-or-memory
    rule: >-
      self.limits.all(k, !k.startsWith('hugepages-')) ||
      self.limits.exists(k, k in ['cpu', 'memory']) || self.requests.exists(k, k in ['cpu', 'memory'])
    field: limits
    message: without hugepages unless cpu or memory is requested or limited
    accept: [{requests: {cpu: 1}}]
    reject: [{}]
---
topic: claims
type: core.v1.PodResourceClaim
since: "1.31"
gateOn: DynamicResourceAllocation
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec: {containers: [{name: app, image: app}], resourceClaims: [{name: gpu, resourceClaimName: gpu}]}
fields:
  name: {required: true, format: dns-label}
  resourceClaimName: {format: dns-subdomain, accept: [gpu.a]}
  resourceClaimTemplateName: {format: dns-subdomain, with: {resourceClaimName: null}, accept: [gpu.a]}
rules:
  - id: claims/one-source
    exactlyOneOf: [resourceClaimName, resourceClaimTemplateName]
    accept: [{resourceClaimName: null, resourceClaimTemplateName: gpu}]
    reject: [{resourceClaimName: null}, {resourceClaimTemplateName: gpu}]
---
type: core.v1.ResourceRequirements
at: spec.containers[].resources
with: {claims: [{name: gpu}]}
fields:
  claims:
    - {pointer: true}
    - {dropped: true, gateOff: DynamicResourceAllocation}
    - {unique: [name, request], gateOn: DynamicResourceAllocation}
  claims[].name: {required: true, format: dns-label, gateOn: DynamicResourceAllocation, accept: [gpu]}
  claims[].request: {format: dns-label, gateOn: DynamicResourceAllocation}
rules:
  - id: claims/whole-or-by-request
    rule: self.claims.all(a, self.claims.all(b, a.name != b.name || has(a.request) == has(b.request)))
    field: claims
    message: a claim's name alone or its requests, not both
    inexpressible: compares the names in a list
    gateOn: DynamicResourceAllocation
    accept: [{claims: [{name: gpu, request: a}, {name: gpu, request: b}]}]
    reject: [{claims: [{name: gpu}, {name: gpu, request: a}]}]
