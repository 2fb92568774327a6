# Upstream: pkg/apis/autoscaling/validation/validation.go: validateHorizontalPodAutoscalerSpec, validateBehavior
version: 1
topic: autoscaler
type: autoscaling.*.HorizontalPodAutoscalerSpec
sample:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
fields:
  maxReplicas: {required: true, minimum: 1}
  minReplicas:
    - {default: 1, minimum: 0, accept: [1]}
    - {minimum: 1, gateOff: HPAScaleToZero, id: autoscaler/no-scale-to-zero, onUpdate: ratchet}
rules:
  - id: autoscaler/min-within-max
    rule: "!has(self.maxReplicas) || self.minReplicas <= self.maxReplicas"
    field: maxReplicas
    message: at least minReplicas
    inexpressible: compares two numbers
    formerly: autoscaler/min-within-small-max
    accept: [{minReplicas: 41, maxReplicas: 41}]
    reject: [{minReplicas: 42, maxReplicas: 41}, {minReplicas: 4}]
---
type: autoscaling.*.CrossVersionObjectReference
fields:
  kind: {required: true, format: path-segment}
  name: {required: true, format: path-segment}
  apiVersion:
    notPattern: /.*/
    message: a group and a version, such as apps/v1
    onUpdate: ratchet
    since: "1.34"
    accept: [apps/v1]
    reject: [apps/v1/scale]
---
type: autoscaling.*.HorizontalPodAutoscalerSpec
path: scaleTargetRef
since: "1.34"
rules:
  - id: autoscaler/target-api-group
    rule: self.kind == 'ReplicationController' || self.apiVersion.matches('^[^/]+/')
    field: apiVersion
    message: needs a group, as in apps/v1, unless kind is ReplicationController
    accept: [{kind: ReplicationController, apiVersion: v1}, {kind: ReplicationController, apiVersion: null}]
    reject: [{apiVersion: null}, {apiVersion: v1}, {apiVersion: /v1}]
---
type: [autoscaling.v2.HPAScalingRules, autoscaling.v2beta2.HPAScalingRules]
at: spec.behavior.scaleUp
fields:
  stabilizationWindowSeconds: {minimum: 0, maximum: 3600}
  selectPolicy:
    default: Max
    enum: {Max: take the largest change, Min: take the smallest change, Disabled: never scale this way}
  # The default policies replace null, but not an empty list.
  policies: {pointer: true, minItems: 1, accept: [null, [{type: Pods, value: 1, periodSeconds: 60}]], reject: [[]]}
---
type: autoscaling.v2.HPAScalingRules
at: spec.behavior.scaleUp
fields:
  tolerance:
    - {dropped: true, gateOff: HPAConfigurableTolerance}
    - {minimum: 0, gateOn: HPAConfigurableTolerance, accept: [0, 0.05, 50m, "2"], reject: [-0.05, -50m]}
---
type: [autoscaling.v2.HPAScalingPolicy, autoscaling.v2beta2.HPAScalingPolicy]
given: {spec: {behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}}}}
fields:
  type: {required: true, enum: {Pods: value is a number of pods, Percent: value is a share of the current pods}}
  value: {required: true, minimum: 1}
  periodSeconds: {required: true, minimum: 1, maximum: 1800}
---
kind: autoscaling/v1/HorizontalPodAutoscaler
sample:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
fields:
  spec.targetCPUUtilizationPercentage: {minimum: 1}
rules:
  - id: autoscaler/v1-annotations
    rule: >-
      validMetrics(self.metadata.annotations['autoscaling.alpha.kubernetes.io/metrics'])
      && validBehavior(self.metadata.annotations['autoscaling.alpha.kubernetes.io/behavior'])
    field: metadata
    message: annotated with metrics and behavior that autoscaling/v2 would take
    inexpressible: parses JSON inside a string
    accept: [{metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: "[]"}}}]
    reject: [{metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: "[{}]"}}}]
