# Upstream: pkg/apis/core/validation/validation.go: ValidatePodBinding
version: 1
topic: pod-binding
kind: core/Binding
sample: {apiVersion: v1, kind: Binding, metadata: {name: web}, target: {name: node-1}}
fields:
  target: {pointer: false}
  target.name: {required: true}
  target.kind: {enum: [Node]}
