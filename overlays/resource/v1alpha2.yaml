# Upstream: pkg/apis/resource/validation/validation.go: ValidateClaim, ValidateClass, ValidateResourceSlice (1.30)
# Upstream: pkg/apis/resource/structured/namedresources/validation/validation.go: ValidateResources (1.30)
# The design that came before device classes, served up to 1.30.
version: 1
topic: resource-claim
type: resource.v1alpha2.ResourceClaimSpec
sample: {apiVersion: resource.k8s.io/v1alpha2, kind: ResourceClaim, metadata: {name: gpu}, spec: {resourceClassName: gpu}}
fields:
  resourceClassName: {required: true, format: dns-subdomain}
  allocationMode:
    default: WaitForFirstConsumer
    enum: {WaitForFirstConsumer: allocate when a pod needs it, Immediate: allocate at once}
---
topic: resource-class
type: resource.v1alpha2.ResourceClass
sample: {apiVersion: resource.k8s.io/v1alpha2, kind: ResourceClass, metadata: {name: gpu}, driverName: gpu.example.com}
fields:
  driverName: {required: true, format: csi-driver-name}
---
type: [resource.v1alpha2.ResourceClassParametersReference, resource.v1alpha2.ResourceClaimParametersReference]
given: {parametersRef: {kind: ConfigMap, name: gpu}}
fields:
  kind: {required: true}
  name: {required: true}
---
type: resource.v1alpha2.ResourceClassParametersReference
given: {parametersRef: {kind: ConfigMap, name: gpu}}
fields:
  namespace: {format: dns-label}
---
topic: pod-scheduling-context
type: resource.*.PodSchedulingContextSpec
sample: {apiVersion: resource.k8s.io/v1alpha2, kind: PodSchedulingContext, metadata: {name: web}, spec: {potentialNodes: [node-1]}}
fields:
  potentialNodes: {maxItems: 128, unique: true, accept: [[node-1, node-2]]}
  potentialNodes[]: {format: dns-subdomain}
---
topic: resource-slice
type: resource.v1alpha2.ResourceSlice
sample:
  apiVersion: resource.k8s.io/v1alpha2
  kind: ResourceSlice
  metadata: {name: node-1-gpu}
  driverName: gpu.example.com
  namedResources: {instances: [{name: gpu-0, attributes: [{name: model, string: large}]}]}
fields:
  driverName: {required: true, format: csi-driver-name}
  nodeName: {format: dns-subdomain}
  namedResources: {required: true}
  namedResources.instances: {unique: [name]}
---
topic: named-resources
type: resource.v1alpha2.NamedResourcesInstance
fields:
  name: {required: true, format: dns-subdomain}
  attributes: {unique: [name]}
---
type: resource.v1alpha2.NamedResourcesAttribute
fields:
  name: {required: true, format: dns-subdomain}
  version: {format: semantic-version, with: {string: null}}
rules:
  - id: named-resources/one-attribute-value
    exactlyOneOf: [bool, int, intSlice, quantity, string, stringSlice, version]
    accept: [{string: null, intSlice: {}}]
    reject: [{string: null}, {bool: false}]
---
topic: resource-parameters
type: resource.v1alpha2.ResourceClaimParameters
sample:
  apiVersion: resource.k8s.io/v1alpha2
  kind: ResourceClaimParameters
  metadata: {name: gpu}
  driverRequests: [{driverName: gpu.example.com, requests: [{namedResources: {selector: "true"}}]}]
fields:
  driverRequests: {unique: [driverName]}
  driverRequests[].requests: {required: true}
---
type: resource.v1alpha2.ResourceClassParameters
sample:
  apiVersion: resource.k8s.io/v1alpha2
  kind: ResourceClassParameters
  metadata: {name: gpu}
  vendorParameters: [{driverName: gpu.example.com}]
  filters: [{driverName: gpu.example.com, namedResources: {selector: "true"}}]
fields:
  vendorParameters: {unique: [driverName]}
  filters: {unique: [driverName]}
---
type: [resource.v1alpha2.ResourceFilter, resource.v1alpha2.DriverRequests, resource.v1alpha2.VendorParameters]
fields:
  driverName: {required: true, format: csi-driver-name}
---
topic: named-resources
type: [resource.v1alpha2.ResourceFilter, resource.v1alpha2.ResourceRequest]
fields:
  namedResources: {required: true}
---
type: [resource.v1alpha2.NamedResourcesFilter, resource.v1alpha2.NamedResourcesRequest]
fields:
  selector: {required: true}
rules:
  - id: named-resources/selector-compiles
    leftToServer: checks the types in CEL
    field: selector
    message: a CEL expression over attributes that gives a boolean
    accept: [{selector: "false"}]
    reject: [{selector: "1"}]
