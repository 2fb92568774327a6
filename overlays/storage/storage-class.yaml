# Upstream: pkg/apis/storage/validation/validation.go: ValidateStorageClass, validateParameters
# Upstream: pkg/apis/core/validation/validation.go: ValidateTopologySelectorTerm
version: 1
topic: storage
define: driver-parameters
fields:
  parameters: {maxProperties: 512, keys: {minLength: 1}, values: {maxLength: 262143, partOf: storage/parameters-total-size}}
rules:
  - id: storage/parameters-total-size
    rule: self.parameters.map(k, size(bytes(k)) + size(bytes(self.parameters[k]))).sum() <= 262144
    field: parameters
    message: at most 256 KiB of keys and values in all
    inexpressible: adds up the lengths of all keys and values
---
# A driver's name has the form of an annotation's key here: a qualified name in any case.
topic: storage-class
kind: storage.k8s.io/v1/StorageClass
sample: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: csi.example.com}
use: [driver-parameters]
fields:
  provisioner: {required: true, format: annotation-key}
  reclaimPolicy:
    default: Delete
    enum:
      "": left to the provisioner
      Delete: delete a volume with its claim
      Retain: keep a volume and its data when its claim is deleted
  volumeBindingMode:
    default: Immediate
    enum: {Immediate: provision as soon as the claim exists, WaitForFirstConsumer: provision once a pod is scheduled}
  allowedTopologies:
    unique: [matchLabelExpressions]
    with: {allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]}
---
type: core.v1.TopologySelectorTerm
at: allowedTopologies[]
with: {matchLabelExpressions: [{key: zone, values: [a]}]}
fields:
  matchLabelExpressions: {required: true, unique: [key]}
---
type: core.v1.TopologySelectorLabelRequirement
at: allowedTopologies[].matchLabelExpressions[]
with: {key: zone, values: [a]}
fields:
  key: {required: true, format: qualified-name}
  values:
    required: true
    unique: true
    inexpressible: null beside "" passes, though they are one value to the server
