# Upstream: pkg/apis/autoscaling/validation/validation.go: validateMetricSpec, validateMetricTarget
version: 1
topic: autoscaler
formats:
  scaled-resource-name:
    format: qualified-name
    pattern: ^(cpu|memory|ephemeral-storage)$|^hugepages-|/
    rule: "!self.matches('^requests[.].*/|^[^/]{245}') || self.contains('kubernetes.io/')"
    message: cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu
    accept: [cpu, hugepages-2Mi, example.com/gpu]
    reject: [gpu, storage, requests.example.com/gpu]
---
type: [autoscaling.v2.MetricSpec, autoscaling.v2beta2.MetricSpec]
sample:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    maxReplicas: 3
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
fields:
  type:
    required: true
    enum:
      Resource: CPU or memory of whole pods
      ContainerResource: CPU or memory of one container in each pod
      Pods: a custom metric of each pod
      Object: a custom metric of one object
      External: a metric from outside the cluster
    accept: [Resource]
  containerResource: {dropped: true, gateOff: HPAContainerMetrics}
rules:
  - id: autoscaler/one-source
    atMostOneOf: [resource, containerResource, pods, object, external]
    accept: [{pods: null}]
    reject: [{pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 1k}}}]
  - id: autoscaler/resource-source-required
    rule: self.type != 'Resource' || has(self.resource)
    field: resource
    message: needed when type is Resource
    accept: [{type: Resource}]
    reject: [{type: Resource, resource: null}]
  - id: autoscaler/container-resource-source-required
    rule: self.type != 'ContainerResource' || has(self.containerResource)
    field: containerResource
    message: needed when type is ContainerResource
    accept: [{type: Resource}]
    reject: [{type: ContainerResource}]
  - id: autoscaler/pods-source-required
    rule: self.type != 'Pods' || has(self.pods)
    field: pods
    message: needed when type is Pods
    accept: [{type: Resource}]
    reject: [{type: Pods}]
  - id: autoscaler/object-source-required
    rule: self.type != 'Object' || has(self.object)
    field: object
    message: needed when type is Object
    accept: [{type: Resource}]
    reject: [{type: Object}]
  - id: autoscaler/external-source-required
    rule: self.type != 'External' || has(self.external)
    field: external
    message: needed when type is External
    accept: [{type: Resource}]
    reject: [{type: External}]
---
type: [autoscaling.v2.MetricTarget, autoscaling.v2beta2.MetricTarget]
fields:
  # The server does not check that the type agrees with the value that is set.
  type:
    required: true
    enum:
      Utilization: a percentage of the requests in averageUtilization
      AverageValue: an amount for each pod in averageValue
      Value: a total in value
  averageUtilization: {minimum: 1}
  averageValue: {exclusiveMinimum: 0, with: {averageUtilization: null}, accept: [1, 1m, 0.5], reject: [0, "0", 0Mi, -1m]}
  value: {exclusiveMinimum: 0, accept: [1, 1m], reject: [0, "0", -1m]}
---
type:
  - autoscaling.v2.ResourceMetricSource
  - autoscaling.v2.ContainerResourceMetricSource
  - autoscaling.v2beta2.ResourceMetricSource
  - autoscaling.v2beta2.ContainerResourceMetricSource
path: target
rules:
  - id: autoscaler/utilization-or-average-value
    exactlyOneOf: [averageUtilization, averageValue]
    accept: [{averageUtilization: null, averageValue: 500m}]
    reject: [{averageUtilization: null, value: 1}, {averageValue: 500m}]
---
type: [autoscaling.v2.ResourceMetricSource, autoscaling.v2beta2.ResourceMetricSource]
fields:
  name: {required: true}
---
type: [autoscaling.v2.ContainerResourceMetricSource, autoscaling.v2beta2.ContainerResourceMetricSource]
gateOn: HPAContainerMetrics
given:
  spec:
    metrics:
      - type: ContainerResource
        containerResource: {name: cpu, container: web, target: {type: Utilization, averageUtilization: 80}}
fields:
  container: {required: true, format: dns-label}
  name: {required: true, format: scaled-resource-name}
---
type: [autoscaling.v2.PodsMetricSource, autoscaling.v2beta2.PodsMetricSource]
given:
  spec:
    metrics:
      - type: Pods
        pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 1k}}
fields:
  target.averageValue: {required: true}
---
type: [autoscaling.v2.MetricIdentifier, autoscaling.v2beta2.MetricIdentifier]
given:
  spec:
    metrics:
      - type: Pods
        pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 1k}}
fields:
  name: {required: true, format: path-segment}
  selector: {unchecked: true, accept: [{matchLabels: {not a key: not a value}}]}
---
type: [autoscaling.v2.ObjectMetricSource, autoscaling.v2beta2.ObjectMetricSource]
path: target
given:
  spec:
    metrics:
      - type: Object
        object: {describedObject: {kind: Ingress, name: web}, metric: {name: requests}, target: {type: Value, value: 1k}}
rules:
  - id: autoscaler/object-value-required
    atLeastOneOf: [value, averageValue]
    accept: [{averageValue: 1}]
    reject: [{value: null, averageUtilization: 80}]
---
type: [autoscaling.v2.ExternalMetricSource, autoscaling.v2beta2.ExternalMetricSource]
path: target
given:
  spec:
    metrics:
      - type: External
        external: {metric: {name: backlog}, target: {type: Value, value: 1k}}
rules:
  - id: autoscaler/external-value-or-average-value
    exactlyOneOf: [value, averageValue]
    accept: [{value: null, averageValue: 1}]
    reject: [{value: null}, {averageValue: 1}]
