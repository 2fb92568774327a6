# Upstream: pkg/apis/resource/validation/validation.go: validateDeviceAttribute, numEntriesDeviceAttribute
version: 1
topic: device
type: resource.*.DeviceAttribute
gateOn: DRAListTypeAttributes
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: node-1-gpu}
  spec:
    driver: gpu.example.com
    pool: {name: node-1, resourceSliceCount: 1}
    nodeName: node-1
    devices: [{name: gpu-0}]
at: spec.devices[].attributes[]
fields:
  bools: {pointer: true, minItems: 1, maxItems: 48, accept: [[true, true]], reject: [[]]}
  ints: {pointer: true, minItems: 1, maxItems: 48, accept: [[0, 1]], reject: [[]]}
  strings: {pointer: true, minItems: 1, maxItems: 48, accept: [[a, ""]], reject: [[]]}
  strings[]: {maxLength: 64, until: "1.36", inexpressible: counts characters where the server counts bytes}
  versions: {pointer: true, minItems: 1, maxItems: 48, accept: [[1.2.3]], reject: [[]]}
  versions[]: {format: semantic-version, maxLength: 64, accept: [1.2.3]}
rules:
  - id: device/one-attribute-value
    exactlyOneOf: [bool, int, string, version, bools, ints, strings, versions]
    accept: [{string: ""}, {ints: [0]}]
    reject: [{}, {int: 0, ints: [0]}, {ints: [0], strings: [a]}]
---
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
gateOn: DRAListTypeAttributes
rules:
  - id: device/attribute-value-count
    rule: >-
      self.attributes.map(k, self.attributes[k])
      .map(a, [1, size(a.bools) + size(a.ints) + size(a.strings) + size(a.versions)].max()).sum() <= 48
    field: attributes
    message: at most 48 values in all, counting each item of a list
    inexpressible: adds the sizes of lists
    accept:
      - attributes:
          a: &half {ints: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23]}
          b: *half
    reject: [{attributes: {a: *half, b: *half, c: {int: 0}}}]
