# Upstream: pkg/apis/resource/validation/validation.go: validateDeviceRequest, validateExactDeviceRequest
version: 1
topic: device-request
type: resource.*.DeviceRequest
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: gpu}
  spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
fields:
  name: {required: true, format: dns-label}
  firstAvailable:
    - {dropped: true, gateOff: DRAPrioritizedList}
    - maxItems: 8
      unique: [name]
      gateOn: DRAPrioritizedList
      with: {exactly: null, firstAvailable: [{name: large, deviceClassName: gpu}]}
      accept: [[{name: large, deviceClassName: gpu}, {name: small, deviceClassName: gpu}]]
---
type: [resource.v1.DeviceRequest, resource.v1beta2.DeviceRequest]
rules:
  - id: device-request/one-form
    exactlyOneOf: [exactly, firstAvailable]
    accept: [{firstAvailable: []}]
    reject: [{exactly: null}]
---
type:
  - resource.*.ExactDeviceRequest
  - resource.*.DeviceSubRequest
  - resource.v1beta1.DeviceRequest
  - resource.v1alpha3.DeviceRequest
fields:
  deviceClassName: {format: dns-subdomain}
  selectors: {maxItems: 32, with: {selectors: [{cel: {expression: "true"}}]}}
  allocationMode:
    enum: {ExactCount: as many devices as count says; the default, All: every matching device of a pool}
  count: {minimum: 1}
rules:
  - id: device-request/count-forbidden
    rule: self.allocationMode != 'All' || !has(self.count)
    field: count
    message: unset when allocationMode is All
    accept: [{allocationMode: All, count: 0}, {count: 2}]
    reject: [{allocationMode: All, count: 1}]
---
type: resource.*.ExactDeviceRequest
fields:
  deviceClassName: {required: true}
  adminAccess: {dropped: true, gateOff: DRAAdminAccess}
  capacity: {dropped: true, gateOff: DRAConsumableCapacity}
---
# Its content is discarded, but only after it has counted as a field of the request.
type: resource.v1beta1.DeviceRequest
fields:
  capacity: {rewritten: true, gateOff: DRAConsumableCapacity}
---
type: resource.*.DeviceSubRequest
gateOn: DRAPrioritizedList
given: {spec: {devices: {requests: [{name: gpu, firstAvailable: [{name: large, deviceClassName: gpu}]}]}}}
fields:
  name: {required: true, format: dns-label}
  deviceClassName: {required: true}
  capacity: {dropped: true, gateOff: DRAConsumableCapacity}
---
# Up to 1.34, tolerations are validated even while the gate for device taints is off.
topic: device-toleration
type: resource.*.DeviceToleration
at: spec.devices.requests[].exactly.tolerations[]
fields:
  key: {format: qualified-name}
  operator:
    default: Equal
    enum: {Equal: the taint has this value, Exists: the taint has any value}
  value: {format: label-value}
  effect:
    - enum: {NoSchedule: tolerates taints that keep new pods off, NoExecute: tolerates taints that evict pods}
    - {id: device-toleration/known-effect, enumAlso: [None], since: "1.35", accept: [None]}
rules:
  - id: device-toleration/value-forbidden
    rule: self.operator != 'Exists' || !has(self.value)
    field: value
    message: unset when operator is Exists
    accept: [{operator: Exists, value: ""}, {value: a}]
    reject: [{operator: Exists, value: a}]
---
# These versions have the fields of `exactly` in the request itself.
topic: device-request
type: [resource.v1beta1.DeviceRequest, resource.v1alpha3.DeviceRequest]
sample:
  apiVersion: resource.k8s.io/v1beta1
  kind: ResourceClaim
  metadata: {name: gpu}
  spec: {devices: {requests: [{name: gpu, deviceClassName: gpu}]}}
fields:
  selectors: {pointer: true}
  tolerations: {pointer: true}
rules:
  - id: device-request/class-or-alternatives
    exactlyOneOf: [deviceClassName, firstAvailable]
    accept: [{}]
    reject: [{deviceClassName: ""}]
  - id: device-request/alternatives-alone
    rule: >-
      !has(self.firstAvailable) || !has(self.selectors) && !has(self.allocationMode) && !has(self.count) &&
      !has(self.adminAccess) && !has(self.tolerations) && !has(self.capacity)
    gateOn: DRAPrioritizedList
    field: firstAvailable
    message: the only field beside name; move the others into its items
    with: {deviceClassName: null, firstAvailable: [{name: large, deviceClassName: gpu}]}
    accept: [{}, {count: 0}]
    reject: [{count: 1}, {selectors: []}, {tolerations: []}, {adminAccess: false}, {allocationMode: All}, {capacity: {}}]
