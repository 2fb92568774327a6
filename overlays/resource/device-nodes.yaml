# Upstream: pkg/apis/resource/validation/validation.go: validateResourceSliceSpec, validateDevice
# Devices that each say which nodes reach them. Before v1beta2 a device has these fields under `basic`.
version: 1
topic: device-nodes
type: resource.*.ResourceSliceSpec
gateOn: DRAPartitionableDevices
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: node-1-gpu}
  spec:
    driver: gpu.example.com
    pool: {name: node-1, resourceSliceCount: 1}
    nodeName: node-1
    devices: [{name: gpu-0}]
rules:
  - id: device-nodes/per-device-true
    rule: "!has(self.perDeviceNodeSelection) || self.perDeviceNodeSelection"
    field: perDeviceNodeSelection
    message: true, or left out
    accept: [{nodeName: null, perDeviceNodeSelection: true, devices: []}]
    reject: [{nodeName: null, perDeviceNodeSelection: false}, {perDeviceNodeSelection: false}]
  - id: device-nodes/choice-required
    rule: >-
      !self.perDeviceNodeSelection || self.devices.all(d,
      has(d.nodeName) || has(d.nodeSelector) || has(d.allNodes) ||
      has(d.basic.nodeName) || has(d.basic.nodeSelector) || has(d.basic.allNodes))
    field: devices
    message: devices that each have nodeName, nodeSelector or allNodes when perDeviceNodeSelection is true
    with: {nodeName: null, perDeviceNodeSelection: true}
    accept: [{devices: [{name: a, nodeName: node-1}, {name: b, allNodes: true}]}]
    reject: [{}, {devices: [{name: a, nodeName: node-1}, {name: b}]}]
  - id: device-nodes/choice-forbidden
    rule: >-
      self.perDeviceNodeSelection || !self.devices.exists(d,
      has(d.nodeName) || has(d.nodeSelector) || has(d.allNodes) ||
      has(d.basic.nodeName) || has(d.basic.nodeSelector) || has(d.basic.allNodes))
    field: devices
    message: devices without nodeName, nodeSelector and allNodes unless perDeviceNodeSelection is true
    accept: [{}]
    reject:
      - {devices: [{name: a, nodeName: node-1}]}
      - {devices: [{name: a, allNodes: true}]}
      - {devices: [{name: a, nodeSelector: {nodeSelectorTerms: [{}]}}]}
---
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
gateOn: DRAPartitionableDevices
given: {spec: {nodeName: null, perDeviceNodeSelection: true, devices: [{name: gpu-0, nodeName: node-1}]}}
fields:
  nodeName: {format: dns-subdomain}
rules:
  - id: device-nodes/one-choice
    atMostOneOf: [nodeName, nodeSelector, allNodes]
    accept: [{nodeName: null, nodeSelector: {nodeSelectorTerms: [{}, {}]}}]
    reject: [{allNodes: true}, {nodeSelector: {nodeSelectorTerms: [{}]}}]
  - id: device-nodes/all-nodes-true
    rule: "!has(self.allNodes) || self.allNodes"
    field: allNodes
    message: true, or left out
    accept: [{nodeName: null, allNodes: true}]
    reject: [{nodeName: null, allNodes: false}]
