# Upstream: pkg/apis/resource/validation/validation.go: validateResourceSliceSpec
# A slice holds fewer devices when one of them may be large. Before v1beta2 a device has its fields under `basic`.
version: 1
topic: resource-slice
type: resource.*.ResourceSliceSpec
since: "1.35"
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
  - id: resource-slice/fewer-with-taints
    rule: size(self.devices) <= 64 || !self.devices.exists(d, has(d.taints) || has(d.basic.taints))
    gateOn: DRADeviceTaints
    field: devices
    message: at most 64 devices when one has taints
    accept: [{devices: [&tainted {name: a, taints: [{key: broken, effect: NoSchedule}]}]}]
    reject:
      - devices:
          [*tainted,
           {name: d0}, {name: d1}, {name: d2}, {name: d3}, {name: d4}, {name: d5}, {name: d6}, {name: d7},
           {name: d8}, {name: d9}, {name: d10}, {name: d11}, {name: d12}, {name: d13}, {name: d14}, {name: d15},
           {name: d16}, {name: d17}, {name: d18}, {name: d19}, {name: d20}, {name: d21}, {name: d22}, {name: d23},
           {name: d24}, {name: d25}, {name: d26}, {name: d27}, {name: d28}, {name: d29}, {name: d30}, {name: d31},
           {name: d32}, {name: d33}, {name: d34}, {name: d35}, {name: d36}, {name: d37}, {name: d38}, {name: d39},
           {name: d40}, {name: d41}, {name: d42}, {name: d43}, {name: d44}, {name: d45}, {name: d46}, {name: d47},
           {name: d48}, {name: d49}, {name: d50}, {name: d51}, {name: d52}, {name: d53}, {name: d54}, {name: d55},
           {name: d56}, {name: d57}, {name: d58}, {name: d59}, {name: d60}, {name: d61}, {name: d62}, {name: d63}]
  - id: resource-slice/fewer-with-counters
    rule: size(self.devices) <= 64 || !self.devices.exists(d, has(d.consumesCounters) || has(d.basic.consumesCounters))
    gateOn: DRAPartitionableDevices
    field: devices
    message: at most 64 devices when one consumes counters
    accept: [{devices: [&partition {name: a, consumesCounters: [{counterSet: gpu, counters: {memory: {}}}]}]}]
    reject:
      - devices:
          [*partition,
           {name: d0}, {name: d1}, {name: d2}, {name: d3}, {name: d4}, {name: d5}, {name: d6}, {name: d7},
           {name: d8}, {name: d9}, {name: d10}, {name: d11}, {name: d12}, {name: d13}, {name: d14}, {name: d15},
           {name: d16}, {name: d17}, {name: d18}, {name: d19}, {name: d20}, {name: d21}, {name: d22}, {name: d23},
           {name: d24}, {name: d25}, {name: d26}, {name: d27}, {name: d28}, {name: d29}, {name: d30}, {name: d31},
           {name: d32}, {name: d33}, {name: d34}, {name: d35}, {name: d36}, {name: d37}, {name: d38}, {name: d39},
           {name: d40}, {name: d41}, {name: d42}, {name: d43}, {name: d44}, {name: d45}, {name: d46}, {name: d47},
           {name: d48}, {name: d49}, {name: d50}, {name: d51}, {name: d52}, {name: d53}, {name: d54}, {name: d55},
           {name: d56}, {name: d57}, {name: d58}, {name: d59}, {name: d60}, {name: d61}, {name: d62}, {name: d63}]
  - id: resource-slice/fewer-with-lists
    rule: >-
      size(self.devices) <= 64 || !self.devices.exists(d,
      d.attributes.exists(k, has(d.attributes[k].bools) || has(d.attributes[k].ints) ||
      has(d.attributes[k].strings) || has(d.attributes[k].versions)) ||
      d.basic.attributes.exists(k, has(d.basic.attributes[k].bools) || has(d.basic.attributes[k].ints) ||
      has(d.basic.attributes[k].strings) || has(d.basic.attributes[k].versions)))
    gateOn: DRAListTypeAttributes
    field: devices
    message: at most 64 devices when one has a list as an attribute
    accept: [{devices: [&listing {name: a, attributes: {numa: {ints: [0, 1]}}}]}]
    reject:
      - devices:
          [*listing,
           {name: d0}, {name: d1}, {name: d2}, {name: d3}, {name: d4}, {name: d5}, {name: d6}, {name: d7},
           {name: d8}, {name: d9}, {name: d10}, {name: d11}, {name: d12}, {name: d13}, {name: d14}, {name: d15},
           {name: d16}, {name: d17}, {name: d18}, {name: d19}, {name: d20}, {name: d21}, {name: d22}, {name: d23},
           {name: d24}, {name: d25}, {name: d26}, {name: d27}, {name: d28}, {name: d29}, {name: d30}, {name: d31},
           {name: d32}, {name: d33}, {name: d34}, {name: d35}, {name: d36}, {name: d37}, {name: d38}, {name: d39},
           {name: d40}, {name: d41}, {name: d42}, {name: d43}, {name: d44}, {name: d45}, {name: d46}, {name: d47},
           {name: d48}, {name: d49}, {name: d50}, {name: d51}, {name: d52}, {name: d53}, {name: d54}, {name: d55},
           {name: d56}, {name: d57}, {name: d58}, {name: d59}, {name: d60}, {name: d61}, {name: d62}, {name: d63}]
