# Upstream: pkg/apis/resource/validation/validation.go: validateResourceSliceSpec, validateDevice
version: 1
topic: resource-slice
type: resource.*.ResourceSliceSpec
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: node-1-gpu}
  spec:
    driver: gpu.example.com
    pool: {name: node-1, resourceSliceCount: 1}
    nodeName: node-1
    devices: [{name: gpu-0}]
fields:
  driver: {required: true, format: csi-driver-name}
  nodeName: {format: dns-subdomain}
  nodeSelector.nodeSelectorTerms: {maxItems: 1, with: {nodeName: null}, accept: [[{}]], reject: [[{}, {}]]}
  devices: {maxItems: 128, unique: [name], accept: [[]]}
  perDeviceNodeSelection: {dropped: true, gateOff: DRAPartitionableDevices}
  sharedCounters: {dropped: true, gateOff: DRAPartitionableDevices}
rules:
  - id: resource-slice/nodes-required
    atLeastOneOf: [nodeName, nodeSelector, allNodes, perDeviceNodeSelection]
    accept: [{nodeName: null, allNodes: true}]
    reject: [{nodeName: null}]
  - id: resource-slice/one-node-choice
    atMostOneOf: [nodeName, nodeSelector, allNodes, perDeviceNodeSelection]
    accept: [{nodeName: null, nodeSelector: {nodeSelectorTerms: [{}]}}]
    reject: [{allNodes: true}, {nodeSelector: {nodeSelectorTerms: [{}]}}]
---
type: [resource.v1.ResourceSliceSpec, resource.v1beta2.ResourceSliceSpec]
rules:
  - id: resource-slice/all-nodes-true
    rule: "!has(self.allNodes) || self.allNodes"
    field: allNodes
    message: true, or left out
    accept: [{allNodes: null}]
    reject: [{nodeName: null, allNodes: false}]
---
type: resource.*.ResourcePool
fields:
  name: {required: true, format: device-pool-name}
  generation: {minimum: 0}
  resourceSliceCount: {required: true, minimum: 1}
---
topic: device
type: resource.*.Device
fields:
  name: {required: true, format: dns-label}
---
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
fields:
  attributes: {maxProperties: 32, keys: {format: device-attribute-name}, with: {attributes: {model: {int: 1}}}}
  capacity: {maxProperties: 32, keys: {format: device-attribute-name}, with: {capacity: {memory: {value: 1Gi}}}}
  taints: {dropped: true, gateOff: DRADeviceTaints}
  consumesCounters: {dropped: true, gateOff: DRAPartitionableDevices}
  nodeName: {dropped: true, gateOff: DRAPartitionableDevices}
  allNodes: {dropped: true, gateOff: DRAPartitionableDevices}
  nodeSelector: {dropped: true, gateOff: DRAPartitionableDevices}
  bindsToNode: {dropped: true, gateOff: DRADeviceBindingConditions}
  bindingConditions: {dropped: true, gateOff: DRADeviceBindingConditions}
  bindingFailureConditions: {dropped: true, gateOff: DRADeviceBindingConditions}
  allowMultipleAllocations: {dropped: true, gateOff: DRAConsumableCapacity}
rules:
  - id: device/attribute-and-capacity-count
    rule: size(self.attributes) + size(self.capacity) <= 32
    field: attributes
    message: at most 32 entries, counted together with capacity
    inexpressible: adds the sizes of two maps
    accept: [{attributes: {a: {int: 1}}, capacity: {a: {}}}]
    reject:
      - attributes: {a: {int: 1}}
        capacity:
          {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}, h: {}, i: {}, j: {}, k: {}, l: {}, m: {}, n: {}, o: {}, p: {},
           A: {}, B: {}, C: {}, D: {}, E: {}, F: {}, G: {}, H: {}, I: {}, J: {}, K: {}, L: {}, M: {}, N: {}, O: {}, P: {}}
---
type: resource.*.DeviceCapacity
fields:
  requestPolicy: {dropped: true, gateOff: DRAConsumableCapacity}
---
type: resource.*.DeviceAttribute
given: {spec: {devices: [{name: gpu-0, attributes: {model: {string: large}}}]}}
fields:
  string: {maxLength: 64, inexpressible: counts characters where the server counts bytes}
  version: {format: semantic-version, maxLength: 64, with: {string: null}, accept: [1.2.3]}
rules:
  - id: device/one-attribute-value
    exactlyOneOf: [bool, int, string, version]
    gateOff: DRAListTypeAttributes
    accept: [{string: ""}, {string: null, bool: false}, {string: null, int: 0}]
    reject: [{string: null}, {int: 0}]
---
type: [resource.v1beta1.Device, resource.v1alpha3.Device]
until: "1.32"
given: {apiVersion: resource.k8s.io/v1alpha3, spec: {devices: [{name: gpu-0, basic: {}}]}}
fields:
  basic: {required: true}
