# Upstream: pkg/apis/resource/validation/validation.go:
#   validateSingleAllocatableDeviceCapacity, validateRequestPolicy, validateRequestPolicyRange
# How much of a shared device's capacity one request may take.
version: 1
topic: device-capacity
type: [resource.v1.Device, resource.v1beta2.Device, resource.*.BasicDevice]
gateOn: DRAConsumableCapacity
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: node-1-gpu}
  spec:
    driver: gpu.example.com
    pool: {name: node-1, resourceSliceCount: 1}
    nodeName: node-1
    devices:
      - name: gpu-0
        allowMultipleAllocations: true
        capacity: {memory: {value: 16Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi}}}}
rules:
  - id: device-capacity/policy-needs-sharing
    rule: self.allowMultipleAllocations || self.capacity.all(k, !has(self.capacity[k].requestPolicy))
    field: capacity
    message: without a requestPolicy unless allowMultipleAllocations is true
    accept: [{}, {allowMultipleAllocations: false, capacity: {memory: {requestPolicy: null}}}]
    reject: [{allowMultipleAllocations: null}, {allowMultipleAllocations: false}]
---
type: resource.*.DeviceCapacity
gateOn: DRAConsumableCapacity
rules:
  - id: device-capacity/values-fit
    rule: self.requestPolicy.validValues.all(v, !quantity(v).isGreaterThan(quantity(self.value)))
    field: requestPolicy
    message: a policy with no valid value above the capacity's value
    inexpressible: compares quantities
    with: {requestPolicy: {validRange: null, validValues: [2Gi, 16Gi]}}
    accept: [{}]
    reject: [{value: 8Gi}]
  - id: device-capacity/range-fits
    rule: >-
      [self.requestPolicy.validRange].all(r, !has(r.min) ||
      !quantity(r.min).isGreaterThan(quantity(self.value)) &&
      (!has(r.max) || !quantity(r.max).isGreaterThan(quantity(self.value))) &&
      (!has(r.step) || !quantity(r.min).add(quantity(r.step)).isGreaterThan(quantity(self.value))))
    field: requestPolicy
    message: a policy whose min, max and first step are not above the capacity's value
    inexpressible: adds and compares quantities
    accept: [{value: 1Gi}, {value: 2Gi, requestPolicy: {validRange: {max: 2Gi, step: 1Gi}}}]
    reject:
      - {value: 512Mi}
      - {requestPolicy: {validRange: {max: 17Gi}}}
      - {value: 1Gi, requestPolicy: {validRange: {step: 1Gi}}}
---
type: resource.*.CapacityRequestPolicy
gateOn: DRAConsumableCapacity
fields:
  validValues:
    maxItems: 10
    unique: true
    with: {default: 1, validRange: null}
    accept: [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]]
    reject: [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], [1, 1]]
  validRange.min: {required: true, accept: [0, -1, 2Gi]}
rules:
  - id: device-capacity/values-or-range
    atMostOneOf: [validValues, validRange]
    accept: [{validValues: []}, {validRange: null}]
    reject: [{validValues: [2Gi]}]
  - id: device-capacity/default-required
    rule: has(self.default) || !has(self.validValues) && !has(self.validRange)
    field: default
    message: needed with validValues or validRange
    accept: [{default: null, validRange: null}]
    reject: [{default: null}, {default: null, validRange: null, validValues: [2Gi]}]
  - id: device-capacity/values-ascend
    # `quantity` rounds to thousandths, so finer values only have to be in order.
    rule: >-
      self.validValues.all(i, v, i == 0 || quantity(self.validValues[i - 1]).compareTo(quantity(v)) <
      ([self.validValues[i - 1], v].exists(q, string(q).matches('[nu]|[.][0-9]{4}|[.].*m|[eE]-')) ? 1 : 0))
    field: validValues
    message: in ascending order, each once
    inexpressible: compares quantities
    with: {validRange: null}
    accept: [{validValues: [512Mi, 2Gi]}]
    reject: [{validValues: [2Gi, 512Mi]}, {validValues: [2048Mi, 2Gi]}]
  - id: device-capacity/default-among-values
    rule: "!has(self.default) || !has(self.validValues) || self.validValues.exists(v, quantity(v) == quantity(self.default))"
    field: default
    message: one of validValues
    inexpressible: compares quantities
    with: {validRange: null}
    accept: [{validValues: [1Gi, 2048Mi]}]
    reject: [{validValues: [1Gi, 4Gi]}]
  - id: device-capacity/default-in-range
    rule: >-
      !has(self.default) || !has(self.validRange.min) ||
      !quantity(self.default).isLessThan(quantity(self.validRange.min)) &&
      (!has(self.validRange.max) || !quantity(self.default).isGreaterThan(quantity(self.validRange.max)))
    field: default
    message: between the min and max of validRange
    inexpressible: compares quantities
    accept: [{validRange: {min: 2Gi, max: 2048Mi}}]
    reject: [{default: 512Mi}, {validRange: {max: 1Gi}}]
  # The server rounds fractions first, in a way that depends on its gates, so only whole numbers are judged.
  - id: device-capacity/whole-steps
    rule: >-
      [self.validRange].all(r, !has(self.default) || !has(r.min) || !has(r.step) ||
      (has(r.max) ? [self.default, r.max] : [self.default]).all(v,
      [v, r.min, r.step].exists(q, !quantity(q).isInteger()) || quantity(r.step).asInteger() != 0 &&
      (quantity(v).asInteger() - quantity(r.min).asInteger()) % quantity(r.step).asInteger() == 0))
    field: validRange
    message: a range in which default and max are a whole number of steps above min
    inexpressible: divides quantities
    accept: [{validRange: {step: 512Mi, max: 4Gi}}]
    reject: [{validRange: {step: 2Gi}}, {validRange: {step: 1Gi, max: 2560Mi}}]
---
type: resource.*.CapacityRequestPolicyRange
gateOn: DRAConsumableCapacity
since: "1.37"
fields:
  step: {format: positive-quantity, accept: [1Gi]}
rules:
  - id: device-capacity/steps-from-zero
    rule: "!has(self.step) || (type(self.min) == string ? !self.min.matches('^-[0.]*[1-9]') : self.min >= 0)"
    gateOff: DRAFractionalCapacityRange
    field: min
    message: 0 or more when step is set
    accept: [{min: -1}, {min: 0, step: 1}]
    reject: [{min: -1, step: 1}, {min: -1Gi, step: 1}]
