# Upstream: pkg/apis/node/validation/validation.go: ValidateRuntimeClassUpdate
version: 1
topic: runtime-class
kind: node.k8s.io/v1/RuntimeClass
sample: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: runsc}
fields:
  handler: {immutable: true, reject: [kata]}
