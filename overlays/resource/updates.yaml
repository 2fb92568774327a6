# Upstream: pkg/apis/resource/validation/validation.go: ValidateResourceClaimUpdate, ValidateResourceClaimTemplateUpdate,
#   ValidateResourceSliceUpdate, validateResourceSliceSpec
# Upstream: staging/src/k8s.io/api/resource/v1alpha3/types.go: the +k8s:immutable tags
# Device classes and taint rules may change freely.
version: 1
topic: resource-claim
kind: resource.k8s.io/ResourceClaim
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: gpu}
  spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
fields:
  spec:
    - immutable: true
      accept: [{devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: ExactCount, count: 1}}]}}]
      reject: [{devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]}}]
    - {onUpdate: ratchet, since: "1.35"}
---
kind: resource.k8s.io/ResourceClaimTemplate
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  metadata: {name: gpu}
  spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
fields:
  spec:
    immutable: true
    reject:
      - {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: large-gpu}}]}}}
      - {metadata: {labels: {team: a}}, spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
---
topic: resource-slice
type: resource.*.ResourceSliceSpec
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: node-1-gpu}
  spec: {driver: gpu.example.com, pool: {name: node-1, resourceSliceCount: 1}, nodeName: node-1}
fields:
  driver: {immutable: true, reject: [nic.example.com]}
  nodeName: {immutable: true, reject: [node-2]}
  pool.name: {immutable: true, reject: [node-2]}
---
kind: resource.k8s.io/v1alpha2/ResourceSlice
sample:
  apiVersion: resource.k8s.io/v1alpha2
  kind: ResourceSlice
  metadata: {name: node-1-gpu}
  driverName: gpu.example.com
  namedResources: {instances: [{name: gpu-0}]}
fields:
  driverName: {immutable: true, reject: [nic.example.com]}
  nodeName: {immutable: true, reject: [node-2]}
---
topic: pool-status-request
kind: resource.k8s.io/ResourcePoolStatusRequest
since: "1.36"
sample: {apiVersion: resource.k8s.io/v1alpha3, kind: ResourcePoolStatusRequest, metadata: {name: gpus}, spec: {driver: gpu.example.com}}
fields:
  spec: {immutable: true, reject: [{driver: nic.example.com}]}
