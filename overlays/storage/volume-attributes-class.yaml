# Upstream: pkg/apis/storage/validation/validation.go: ValidateVolumeAttributesClass
version: 1
topic: volume-attributes-class
kind: storage.k8s.io/*/VolumeAttributesClass
sample:
  apiVersion: storage.k8s.io/v1
  kind: VolumeAttributesClass
  metadata: {name: fast}
  driverName: csi.example.com
  parameters: {iops: "3000"}
use: [driver-parameters]
fields:
  driverName: {required: true, format: annotation-key}
  parameters: {id: volume-attributes-class/parameters-required, required: true}
