# Upstream: pkg/apis/core/validation/validation.go: ValidateConfigMap
version: 1
topic: config-map
kind: ConfigMap
sample: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
fields:
  data: {keys: {format: config-key}, values: {maxLength: 1048576, partOf: config-map/total-size}}
  binaryData: {keys: {format: config-key}}
rules:
  - id: config-map/key-in-one-map
    rule: self.data.all(k, !(k in self.binaryData))
    field: data
    message: without the keys of binaryData
    inexpressible: compares the keys of two maps
    accept: [{data: {a: x}, binaryData: {b: eA==}}]
    reject: [{data: {a: x}, binaryData: {a: eA==}}]
  - id: config-map/total-size
    rule: self.data.map(k, size(bytes(self.data[k]))).sum() + self.binaryData.map(k, size(base64.decode(self.binaryData[k]))).sum() <= 1048576
    message: at most 1 MiB of values in all
    inexpressible: adds up the sizes of all values
