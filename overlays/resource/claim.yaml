# Upstream: pkg/apis/resource/validation/validation.go: validateDeviceClaim, validateResourceClaimTemplateSpec
version: 1
topic: resource-claim
type: resource.*.DeviceClaim
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: gpu}
  spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
fields:
  requests: {maxItems: 32, unique: [name], accept: [[]]}
  constraints: {maxItems: 32, with: {constraints: [{matchAttribute: example.com/model}]}}
  config: {maxItems: 32, with: {config: [{opaque: {driver: gpu.example.com, parameters: {}}}]}}
rules:
  - id: resource-claim/requests-required
    rule: has(self.requests) || self.constraints.all(c, !has(c.requests)) && self.config.all(c, !has(c.requests))
    field: requests
    message: needed when constraints or config name a request
    partOf: resource-claim/requests-exist
    accept: [{requests: null, constraints: [{matchAttribute: example.com/model}]}]
    reject: [{requests: null, constraints: [{matchAttribute: example.com/model, requests: [gpu]}]}]
  - id: resource-claim/requests-exist
    rule: >-
      (self.constraints + self.config).all(c, c.requests.all(n,
      self.requests.exists(r, n == r.name || r.firstAvailable.exists(s, n == r.name + '/' + s.name))))
    field: requests
    message: a list with every request that constraints and config name
    inexpressible: looks names up in another list
    spotChecks: 6
    accept: [{constraints: [{matchAttribute: example.com/model, requests: [gpu]}]}]
    reject: [{constraints: [{matchAttribute: example.com/model, requests: [nic]}]}]
---
type: [resource.*.DeviceConstraint, resource.*.DeviceClaimConfiguration]
given: {spec: {devices: {constraints: [{matchAttribute: example.com/model, requests: [gpu]}]}}}
fields:
  requests: {maxItems: 32, unique: true, accept: [[gpu]]}
  requests[]: {format: device-request-reference, accept: [gpu], partOf: resource-claim/requests-exist}
---
type: resource.*.DeviceConstraint
given: {spec: {devices: {constraints: [{matchAttribute: example.com/model}]}}}
fields:
  matchAttribute: {format: qualified-device-attribute-name}
rules:
  - id: resource-claim/constraint-attribute
    atLeastOneOf: [matchAttribute, distinctAttribute]
    accept: [{}]
    reject: [{matchAttribute: null}]
  - id: resource-claim/distinct-attribute
    rule: has(self.matchAttribute) || !has(self.distinctAttribute) || self.distinctAttribute.is('qualified-device-attribute-name')
    field: distinctAttribute
    message: a domain, a slash and at most 32 letters, digits and _ as in example.com/model
    accept: [{matchAttribute: null, distinctAttribute: example.com/slot}, {distinctAttribute: slot}]
    reject: [{matchAttribute: null, distinctAttribute: slot}]
---
kind: resource.k8s.io/v1alpha3/ResourceClaim
sample: {apiVersion: resource.k8s.io/v1alpha3, kind: ResourceClaim, metadata: {name: gpu}}
fields:
  spec.controller:
    - {dropped: true, gateOff: DRAControlPlaneController}
    - {format: csi-driver-name, gateOn: DRAControlPlaneController}
---
# Only a claim drops the field.
kind: resource.k8s.io/v1alpha3/ResourceClaimTemplate
sample: {apiVersion: resource.k8s.io/v1alpha3, kind: ResourceClaimTemplate, metadata: {name: gpu}}
fields:
  spec.spec.controller: {format: csi-driver-name}
---
type: resource.*.ResourceClaimTemplateSpec
path: metadata
sample: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: gpu}, spec: {metadata: {}}}
fields:
  labels: {use: [labels]}
  annotations: {use: [annotations]}
  name: {forbidden: true}
  generateName: {forbidden: true}
  namespace: {forbidden: true}
  uid: {forbidden: true}
  resourceVersion: {forbidden: true}
  selfLink: {forbidden: true}
  generation: {forbidden: true}
  # Go's zero time is the same as none.
  creationTimestamp: {pattern: '^0001-01-01T00:00:00([.,]0+)?(Z|[-+]00:00)$', message: left out, reject: ["2024-01-01T00:00:00Z"]}
  deletionTimestamp: {forbidden: true, reject: ["2024-01-01T00:00:00Z"]}
  deletionGracePeriodSeconds: {forbidden: true}
  finalizers: {forbidden: true, pointer: true, reject: [[]]}
  ownerReferences: {forbidden: true, pointer: true, reject: [[]]}
  managedFields: {forbidden: true, pointer: true, reject: [[]]}
