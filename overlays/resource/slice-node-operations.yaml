# Upstream: pkg/apis/resource/validation/validation.go: validateSkipNodeOperations
version: 1
topic: resource-slice
type: resource.*.ResourceSliceSpec
gateOn: DRAOptionalNodeOperations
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
  - id: resource-slice/skip-both-operations
    rule: >-
      !('NodePrepareResources' in self.skipNodeOperations) ||
      self.skipNodeOperations.exists(o, o in ['NodeUnprepareResources', '*'])
    field: skipNodeOperations
    message: a list with NodeUnprepareResources too if it has NodePrepareResources
    accept: [{skipNodeOperations: [NodeUnprepareResources]}, {skipNodeOperations: [NodePrepareResources, "*"]}]
    reject: [{skipNodeOperations: [NodePrepareResources]}]
