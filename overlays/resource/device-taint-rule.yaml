# Upstream: pkg/apis/resource/validation/validation.go: validateDeviceTaintRuleSpec, validateDeviceTaintSelector
version: 1
topic: device-taint-rule
type: resource.*.DeviceTaintRuleSpec
sample:
  apiVersion: resource.k8s.io/v1alpha3
  kind: DeviceTaintRule
  metadata: {name: broken}
  spec: {deviceSelector: {driver: gpu.example.com}, taint: {key: example.com/broken, effect: NoSchedule}}
fields:
  taint.key: {required: true, format: qualified-name}
  taint.value: {format: label-value}
  taint.effect:
    - {required: true}
    - {enumAlso: [None], since: "1.35", accept: [None]}
    - enum: {NoSchedule: keeps new pods off the device, NoExecute: also evicts the pods that use it}
      onUpdate: ratchet
---
type: resource.*.DeviceTaintSelector
fields:
  deviceClassName: {format: dns-subdomain}
  driver: {format: csi-driver-name}
  pool: {format: device-pool-name}
  device: {format: dns-label}
  selectors: {maxItems: 32, with: {selectors: [{cel: {expression: "true"}}]}}
