# Upstream: pkg/apis/resource/validation/validation.go:
#   validateResourceSliceSpec, validateCounterSet, validateDeviceCounterConsumption
# The counters that the partitions of a device share. Before v1beta2 a device has its fields under `basic`.
version: 1
topic: device-counters
type: resource.*.CounterSet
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
given: {spec: {devices: null, sharedCounters: [{name: gpu, counters: {memory: {value: 8Gi}}}]}}
fields:
  name: {required: true, format: dns-label}
  counters: {required: true, maxProperties: 32, keys: {format: dns-label}}
---
# Up to 1.34 a slice holds counters together with the devices that consume them.
type: resource.*.ResourceSliceSpec
gateOn: DRAPartitionableDevices
until: "1.34"
with: {sharedCounters: [{name: gpu, counters: {memory: {value: 8Gi}}}]}
fields:
  sharedCounters: {maxItems: 32, unique: [name]}
rules:
  - id: device-counters/shared-total
    rule: self.sharedCounters.map(s, size(s.counters)).sum() <= 32
    field: sharedCounters
    message: sets with at most 32 counters in all
    inexpressible: adds the sizes of maps
    accept:
      - sharedCounters:
          - name: gpu
            counters: &most
              {c0: {}, c1: {}, c2: {}, c3: {}, c4: {}, c5: {}, c6: {}, c7: {}, c8: {}, c9: {}, c10: {},
               c11: {}, c12: {}, c13: {}, c14: {}, c15: {}, c16: {}, c17: {}, c18: {}, c19: {}, c20: {}, c21: {},
               c22: {}, c23: {}, c24: {}, c25: {}, c26: {}, c27: {}, c28: {}, c29: {}, c30: {}, c31: {}}
    reject: [{sharedCounters: [{name: gpu, counters: *most}, {name: nic, counters: {a: {}}}]}]
  - id: device-counters/consumed-total
    rule: >-
      self.devices.map(d, (d.consumesCounters + d.basic.consumesCounters).map(c, size(c.counters)).sum()).sum() <= 1024
    field: devices
    message: devices that consume at most 1024 counters in all
    inexpressible: adds the sizes of maps
    with: {sharedCounters: [{name: gpu, counters: *most}]}
    accept: [{devices: [{name: a, consumesCounters: &all [{counterSet: gpu, counters: *most}]}]}]
    reject:
      - devices:
          [{name: d0, consumesCounters: *all}, {name: d1, consumesCounters: *all}, {name: d2, consumesCounters: *all},
           {name: d3, consumesCounters: *all}, {name: d4, consumesCounters: *all}, {name: d5, consumesCounters: *all},
           {name: d6, consumesCounters: *all}, {name: d7, consumesCounters: *all}, {name: d8, consumesCounters: *all},
           {name: d9, consumesCounters: *all}, {name: d10, consumesCounters: *all}, {name: d11, consumesCounters: *all},
           {name: d12, consumesCounters: *all}, {name: d13, consumesCounters: *all}, {name: d14, consumesCounters: *all},
           {name: d15, consumesCounters: *all}, {name: d16, consumesCounters: *all}, {name: d17, consumesCounters: *all},
           {name: d18, consumesCounters: *all}, {name: d19, consumesCounters: *all}, {name: d20, consumesCounters: *all},
           {name: d21, consumesCounters: *all}, {name: d22, consumesCounters: *all}, {name: d23, consumesCounters: *all},
           {name: d24, consumesCounters: *all}, {name: d25, consumesCounters: *all}, {name: d26, consumesCounters: *all},
           {name: d27, consumesCounters: *all}, {name: d28, consumesCounters: *all}, {name: d29, consumesCounters: *all},
           {name: d30, consumesCounters: *all}, {name: d31, consumesCounters: *all}, {name: d32, consumesCounters: *all}]
  - id: device-counters/shared-here
    rule: >-
      self.devices.all(d, (d.consumesCounters + d.basic.consumesCounters).all(c,
      self.sharedCounters.exists(s, s.name == c.counterSet && c.counters.all(k, k in s.counters))))
    field: sharedCounters
    message: a list with every set and counter that the devices consume
    inexpressible: looks names up in another list
    with: {devices: [{name: a, consumesCounters: [{counterSet: gpu, counters: {memory: {value: 1Gi}}}]}]}
    accept: [{}]
    reject:
      - {sharedCounters: null}
      - {sharedCounters: [{name: nic, counters: {memory: {}}}]}
      - {sharedCounters: [{name: gpu, counters: {cores: {}}}]}
---
# From 1.35 they are in separate slices, and an empty list counts as set.
type: resource.*.ResourceSliceSpec
gateOn: DRAPartitionableDevices
since: "1.35"
with: {devices: null, sharedCounters: [{name: gpu, counters: {memory: {value: 8Gi}}}]}
fields:
  devices: {pointer: true}
  sharedCounters: {pointer: true, maxItems: 8, unique: [name]}
rules:
  - id: device-counters/own-slice
    rule: "!has(self.sharedCounters) || !has(self.devices)"
    field: sharedCounters
    message: in a slice of its own, which has no devices
    accept: [{}, {sharedCounters: null, devices: [{name: a, consumesCounters: [{counterSet: gpu, counters: {memory: {}}}]}]}]
    reject: [{devices: [{name: a}]}, {devices: []}]
---
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
gateOn: DRAPartitionableDevices
until: "1.34"
given:
  spec:
    sharedCounters: [{name: gpu, counters: {memory: {value: 8Gi}}}]
    devices: [{name: gpu-0, consumesCounters: [{counterSet: gpu, counters: {memory: {value: 1Gi}}}]}]
fields:
  consumesCounters: {unique: [counterSet], accept: [[]]}
  consumesCounters[].counterSet: {required: true, format: dns-label, accept: [gpu]}
  consumesCounters[].counters: {required: true, maxProperties: 32, keys: {format: dns-label}, accept: [{memory: {}}]}
---
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
gateOn: DRAPartitionableDevices
since: "1.35"
given: {spec: {devices: [{name: gpu-0, consumesCounters: [{counterSet: gpu, counters: {memory: {value: 1Gi}}}]}]}}
fields:
  consumesCounters: {maxItems: 2, unique: [counterSet]}
  consumesCounters[].counterSet: {required: true, format: dns-label}
  consumesCounters[].counters: {required: true, maxProperties: 32, keys: {format: dns-label}}
---
type: resource.*.DeviceCounterConsumption
since: "1.37"
given: {spec: {devices: [{name: gpu-0, consumesCounters: [{counterSet: gpu, counters: {memory: {value: 1Gi}}}]}]}}
fields:
  compatibilityGroups:
    - {dropped: true, gateOff: DRADeviceCompatibilityGroups}
    - maxItems: 2
      unique: true
      items: {format: dns-label}
      gateOn: [DRAPartitionableDevices, DRADeviceCompatibilityGroups]
      accept: [[mig, vgpu]]
      reject: [[a, b, c], [a, a], [MIG]]
---
type: resource.*.ResourceSliceSpec
gateOn: [DRAPartitionableDevices, DRAPartitionableDevicesType]
with: {partitionTypeAttribute: gpu.example.com/profile}
rules:
  - id: device-counters/type-needs-partitions
    rule: "!has(self.partitionTypeAttribute) || self.devices.exists(d, has(d.consumesCounters) || has(d.basic.consumesCounters))"
    field: partitionTypeAttribute
    message: unset unless a device consumes counters
    accept:
      - devices: [{name: a, attributes: {profile: {string: small}}, consumesCounters: [{counterSet: gpu, counters: {a: {}}}]}]
    reject: [{}, {devices: null}]
  # An attribute without a domain is in the driver's.
  - id: device-counters/partitions-have-type
    rule: >-
      !has(self.partitionTypeAttribute) || self.devices.map(d, has(d.basic) ? d.basic : d).all(d,
      !has(d.consumesCounters) || d.attributes.exists(k, has(d.attributes[k].string) &&
      self.partitionTypeAttribute in [k, self.driver + '/' + k]))
    field: partitionTypeAttribute
    message: the name of a string attribute of every device that consumes counters
    inexpressible: looks a name up in each device's attributes
    accept:
      - devices:
          - {name: a, attributes: {profile: {string: small}}, consumesCounters: &some [{counterSet: gpu, counters: {a: {}}}]}
          - {name: b, attributes: {gpu.example.com/profile: {string: large}}, consumesCounters: *some}
          - {name: c}
    reject:
      - {devices: [{name: a, consumesCounters: *some}]}
      - {devices: [{name: a, attributes: {profile: {int: 1}}, consumesCounters: *some}]}
