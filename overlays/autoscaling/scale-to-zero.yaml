# Upstream: pkg/apis/autoscaling/validation/validation.go: validateMetrics
# With no pods left, only a metric that comes from elsewhere can bring them back.
version: 1
topic: autoscaler
type: [autoscaling.v2.HorizontalPodAutoscalerSpec, autoscaling.v2beta2.HorizontalPodAutoscalerSpec]
gateOn: HPAScaleToZero
sample:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {minReplicas: 0, maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
rules:
  - id: autoscaler/zero-needs-outside-metric
    rule: self.minReplicas != 0 || self.metrics.exists(m, m.type in ['Object', 'External'])
    field: minReplicas
    message: at least 1, unless one of the metrics has the type Object or External
    accept: [{metrics: [{type: External, external: {metric: {name: backlog}, target: {type: Value, value: 1k}}}]}]
    reject: [{}, {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]}]
---
# This version keeps such metrics as JSON in an annotation, where a backslash may spell either word.
kind: autoscaling/v1/HorizontalPodAutoscaler
gateOn: HPAScaleToZero
sample:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {minReplicas: 0, maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
rules:
  - id: autoscaler/v1-zero-needs-outside-metric
    rule: >-
      self.spec.minReplicas != 0 ||
      self.metadata.annotations['autoscaling.alpha.kubernetes.io/metrics'].matches(r'Object|External|\\')
    field: spec
    message: given a minReplicas of at least 1; to scale to zero, use autoscaling/v2 with an Object or External metric
    accept:
      - metadata:
          annotations:
            autoscaling.alpha.kubernetes.io/metrics: '[{"type": "External", "external": {"metricName": "backlog", "targetValue": "1k"}}]'
    reject: [{}]
