# Upstream: pkg/apis/resource/validation/validation.go: validateDeviceBindingParameters
# Upstream: pkg/registry/resource/resourceslice/strategy.go: dropDisabledDRADeviceBindingConditionsFields
version: 1
topic: device-binding
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
gateOn: [DRADeviceBindingConditions, DRAResourceClaimDeviceStatus]
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: node-1-gpu}
  spec:
    driver: gpu.example.com
    pool: {name: node-1, resourceSliceCount: 1}
    nodeName: node-1
    devices: [{name: gpu-0}]
with: {bindingConditions: [Attached], bindingFailureConditions: [Lost]}
fields:
  bindingConditions: {maxItems: 4, unique: true, accept: [[a, b, c, d]], reject: [[a, b, c, d, e], [a, a]]}
  bindingConditions[]: {format: qualified-name}
  bindingFailureConditions: {maxItems: 4, unique: true, accept: [[a, b, c, d]], reject: [[a, b, c, d, e], [a, a]]}
  bindingFailureConditions[]: {format: qualified-name}
rules:
  - id: device-binding/conditions-required
    rule: has(self.bindingConditions) || !has(self.bindingFailureConditions)
    field: bindingConditions
    message: needed with bindingFailureConditions
    accept: [{bindingConditions: [], bindingFailureConditions: []}]
    reject: [{bindingConditions: null}, {bindingConditions: []}]
  - id: device-binding/failure-conditions-required
    rule: has(self.bindingFailureConditions) || !has(self.bindingConditions)
    field: bindingFailureConditions
    message: needed with bindingConditions
    accept: [{}]
    reject: [{bindingFailureConditions: null}, {bindingFailureConditions: []}]
  - id: device-binding/conditions-distinct
    rule: self.bindingFailureConditions.all(c, !(c in self.bindingConditions))
    field: bindingFailureConditions
    message: a list without any of bindingConditions
    inexpressible: compares two lists
    accept: [{}]
    reject: [{bindingFailureConditions: [Lost, Attached]}]
---
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
gateOff: DRAResourceClaimDeviceStatus
fields:
  bindsToNode: {dropped: true}
  bindingConditions: {dropped: true}
  bindingFailureConditions: {dropped: true}
