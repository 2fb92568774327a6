# Upstream: pkg/apis/resource/validation/validation.go: validateDeviceClassSpec, validateOpaqueConfiguration
version: 1
topic: device-class
type: resource.*.DeviceClassSpec
sample:
  apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata: {name: gpu}
  spec:
    selectors: [{cel: {expression: device.driver == 'gpu.example.com'}}]
    config: [{opaque: {driver: gpu.example.com, parameters: {sharing: none}}}]
fields:
  selectors: {maxItems: 32}
  config: {maxItems: 32}
  extendedResourceName: {dropped: true, gateOff: DRAExtendedResource}
---
type: resource.v1alpha3.DeviceClassSpec
fields:
  suitableNodes: {dropped: true, gateOff: DRAControlPlaneController}
---
topic: device-selector
type: resource.*.DeviceSelector
fields:
  cel: {required: true}
---
type: resource.*.CELDeviceSelector
fields:
  expression:
    - required: true
      pattern: "[^ \\t\\r\\n]"
      message: a CEL expression
      partOf: device-selector/parses
      accept: ["true"]
      reject: [" "]
    - maxLength: 10240
      since: "1.32"
      inexpressible: counts characters where the server counts bytes
      accept: ["true"]
rules:
  - id: device-selector/compiles
    leftToServer: checks the types in CEL, and estimates its cost
    field: expression
    message: a CEL expression over device that gives a boolean, within the cost limit
    accept: [{expression: "true"}]
    reject: [{expression: device.driver == 1}]
  - id: device-selector/parses
    rule: isCEL(self.expression, ['device']) && mayGive(self.expression, ['bool'])
    field: expression
    message: CEL over device that gives true or false
    inexpressible: parses CEL
    accept: [{expression: "cel.bind(d, device.driver, d != '')"}]
    reject: [{expression: device.driver ==}, {expression: "1"}, {expression: object.driver == 'a'}]
---
topic: device-config
type: [resource.*.DeviceClassConfiguration, resource.*.DeviceClaimConfiguration]
fields:
  opaque: {required: true}
---
type: resource.*.OpaqueDeviceConfiguration
fields:
  driver: {required: true, format: csi-driver-name}
  parameters: {required: true, pointer: true, patch: {type: [object, "null"]}, accept: [{}], reject: [[1], text]}
rules:
  - id: device-config/parameters-size
    rule: size(json(self.parameters)) <= 10240
    since: "1.32"
    field: parameters
    message: at most 10 KiB as JSON
    inexpressible: measures the encoded size
    accept: [{}]
