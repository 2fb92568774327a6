# Upstream: pkg/apis/resource/validation/validation.go:
#   validateNodeAllocatableResources, validateNodeAllocatableMapping, validateNodeAllocatableOverheadMapping
# The CPU and memory of a node that a device stands for. 1.37 gave the field a new name and shape.
version: 1
topic: device-node-resources
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
gateOn: DRANodeAllocatableResources
until: "1.36"
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: node-1-cpu}
  spec:
    driver: cpu.example.com
    pool: {name: node-1, resourceSliceCount: 1}
    nodeName: node-1
    devices: [{name: socket-0, capacity: {cores: {value: 8}}}]
with: {nodeAllocatableResourceMappings: {cpu: {allocationMultiplier: 2}}}
fields:
  nodeAllocatableResourceMappings:
    keys: {pattern: '^[^/]*$|kubernetes\.io/', message: 'a resource of Kubernetes itself, such as cpu or memory'}
    accept: [{memory: {allocationMultiplier: 1Gi}}]
    reject: [{example.com/gpu: {allocationMultiplier: 1}}]
  nodeAllocatableResourceMappings[].allocationMultiplier: {format: positive-quantity}
  nodeAllocatableResourceMappings[].capacityKey: {minLength: 1, accept: [cores]}
rules:
  - id: device-node-resources/capacity-exists
    rule: >-
      self.nodeAllocatableResourceMappings.all(k, !has(self.nodeAllocatableResourceMappings[k].capacityKey) ||
      self.nodeAllocatableResourceMappings[k].capacityKey in self.capacity)
    field: capacity
    message: a map with every capacityKey of nodeAllocatableResourceMappings
    inexpressible: looks a name up in another map
    accept: [{nodeAllocatableResourceMappings: {cpu: {capacityKey: cores}}}]
    reject: [{nodeAllocatableResourceMappings: {cpu: {capacityKey: threads}}}]
---
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
gateOn: DRANodeAllocatableResources
since: "1.37"
with: {nodeAllocatableResources: {cpu: {overhead: {perPod: 1}}}}
fields:
  nodeAllocatableResources:
    keys: {pattern: '^(cpu$|memory$|hugepages-)', message: 'cpu, memory or hugepages-SIZE'}
    accept: [{hugepages-2Mi: {overhead: {perPod: 2Mi}}}]
    reject: [{example.com/gpu: {overhead: {perPod: 1}}}, {storage: {overhead: {perPod: 1}}}]
rules:
  - id: device-node-resources/capacity-exists
    rule: >-
      self.nodeAllocatableResources.all(k, !has(self.nodeAllocatableResources[k].mapping.capacityKey) ||
      self.nodeAllocatableResources[k].mapping.capacityKey in self.capacity)
    field: capacity
    message: a map with every capacityKey of nodeAllocatableResources
    inexpressible: looks a name up in another map
    accept: [{nodeAllocatableResources: {cpu: {mapping: {capacityKey: cores, capacityMultiplier: 2}}}}]
    reject: [{nodeAllocatableResources: {cpu: {mapping: {capacityKey: threads, capacityMultiplier: 2}}}}]
---
type: resource.*.NodeAllocatableResource
since: "1.37"
gateOn: DRANodeAllocatableResources
given: {spec: {devices: [{name: socket-0, nodeAllocatableResources: {cpu: {overhead: {perPod: 1}}}}]}}
rules:
  - id: device-node-resources/mapping-or-overhead
    atLeastOneOf: [mapping, overhead]
    accept: [{mapping: {deviceMultiplier: 1}}]
    reject: [{overhead: null}]
---
type: resource.*.NodeAllocatableOverhead
since: "1.37"
gateOn: DRANodeAllocatableResources
given: {spec: {devices: [{name: socket-0, nodeAllocatableResources: {cpu: {overhead: {perPod: 1}}}}]}}
fields:
  perPod: {minimum: 0}
  perContainer: {minimum: 0}
rules:
  - id: device-node-resources/some-overhead
    atLeastOneOf: [perPod, perContainer]
    accept: [{perPod: 0}, {perContainer: 1}]
    reject: [{perPod: null}]
---
type: resource.*.NodeAllocatableMapping
since: "1.37"
gateOn: DRANodeAllocatableResources
given:
  spec:
    devices:
      - name: socket-0
        capacity: {cores: {value: 8}}
        nodeAllocatableResources: {cpu: {mapping: {capacityKey: cores, capacityMultiplier: 2}}}
fields:
  capacityKey: {minLength: 1, accept: [cores]}
  capacityMultiplier: {format: positive-quantity}
  deviceMultiplier: {format: positive-quantity, with: {capacityKey: null, capacityMultiplier: null}}
rules:
  - id: device-node-resources/multiplier-required
    rule: has(self.capacityMultiplier) || !has(self.capacityKey)
    field: capacityMultiplier
    message: needed with capacityKey
    accept: [{}]
    reject: [{capacityMultiplier: null}]
  - id: device-node-resources/multiplier-forbidden
    rule: has(self.capacityKey) || !has(self.capacityMultiplier)
    field: capacityMultiplier
    message: unset without capacityKey
    accept: [{capacityKey: null, capacityMultiplier: null, deviceMultiplier: 1}]
    reject: [{capacityKey: null, deviceMultiplier: 1}]
