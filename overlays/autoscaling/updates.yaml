# Upstream: pkg/registry/autoscaling/horizontalpodautoscaler/strategy.go: validationOptionsForHorizontalPodAutoscaler
version: 1
topic: autoscaler
type: autoscaling.*.HorizontalPodAutoscalerSpec
path: scaleTargetRef
since: "1.34"
sample:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
fields:
  apiVersion:
    uncheckedOnUpdate: self.apiVersion == oldSelf.apiVersion && self.kind == oldSelf.kind
    accept: [apps/v1]
    reject: [v1]
