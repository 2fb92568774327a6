# Upstream: pkg/apis/resource/validation/validation.go: validateDevice, validateDeviceTaint
# Upstream: pkg/api/resourceclaimspec/util.go: dropDisabledDRADeviceTaintsFields
version: 1
topic: device-taint
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
gateOn: DRADeviceTaints
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: node-1-gpu}
  spec:
    driver: gpu.example.com
    pool: {name: node-1, resourceSliceCount: 1}
    nodeName: node-1
    devices: [{name: gpu-0}]
with: {taints: [{key: example.com/broken, effect: NoSchedule}]}
fields:
  taints: [{maxItems: 4, until: "1.34"}, {maxItems: 16, since: "1.35"}]
  taints[].key: {required: true, format: qualified-name}
  taints[].value: {format: label-value}
  taints[].effect:
    - required: true
      onUpdate: ratchet
      enum: {NoSchedule: keeps new pods off the device, NoExecute: also evicts the pods that use it}
    - {id: device-taint/no-effect, enumAlso: [None], since: "1.35", accept: [None]}
---
type: [resource.*.ExactDeviceRequest, resource.*.DeviceSubRequest]
since: "1.35"
fields:
  tolerations: {dropped: true, gateOff: DRADeviceTaints}
---
# Here they are dropped only after they have counted as a field beside firstAvailable.
type: resource.v1beta1.DeviceRequest
since: "1.35"
fields:
  tolerations: {unchecked: true, gateOff: DRADeviceTaints}
---
type: resource.*.DeviceTaintSelector
since: "1.36"
fields:
  device: {pointer: true}
  driver: {pointer: true}
  pool: {pointer: true}
