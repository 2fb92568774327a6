# Upstream: pkg/apis/core/validation/validation.go: ValidatePodCreate, ValidatePodSpec, ValidatePodTemplateSpec
# What a Pod and a pod template share, and then what only a Pod must satisfy.
version: 1
topic: pod
type: core.v1.PodSpec
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
fields:
  containers: {required: true, unique: [name]}
  initContainers: {unique: [name]}
  ephemeralContainers:
    forbidden: true
    message: unset, since only kubectl debug and its subresource can add these
    onUpdate: ratchet
    accept: [[]]
    reject: [[{name: debug, image: shell}]]
  ephemeralContainers[]: {unchecked: true}
  restartPolicy:
    default: Always
    enum:
      Always: restart a container whenever it exits
      OnFailure: restart a container that exits with an error
      Never: leave an exited container stopped
  activeDeadlineSeconds: {minimum: 1, maximum: 2147483647}
  terminationGracePeriodSeconds: {default: 30}
  serviceAccountName: {format: dns-subdomain}
  serviceAccount: {deprecated: Use serviceAccountName.}
  runtimeClassName: {format: dns-subdomain}
rules:
  - id: pod/service-account-alias
    rule: has(self.serviceAccountName) || !has(self.serviceAccount) || self.serviceAccount.is('dns-subdomain')
    field: serviceAccount
    message: at most 253 lower-case letters, digits, and inner dashes and dots
    accept: [{serviceAccount: web}, {serviceAccount: My_Web, serviceAccountName: web}]
    reject: [{serviceAccount: My_Web}]
  - id: pod/container-names-distinct
    rule: self.initContainers.all(i, self.containers.all(c, c.name != i.name))
    field: initContainers
    message: named differently from the containers
    inexpressible: compares the names in two lists
    accept: [{initContainers: [{name: setup, image: app}]}]
    reject: [{initContainers: [{name: app, image: app}]}]
---
type: core.v1.PodReadinessGate
at: spec.readinessGates[]
with: {conditionType: example.com/ready}
fields:
  conditionType: {required: true, format: qualified-name}
---
formats:
  trimmed:
    notPattern: '^[\t-\r \x85\xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}]|[\t-\r \x85\xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}]$'
    message: free of spaces at either end
    accept: [a, a b]
    reject: [" a", "a ", " ", "a\n", "\u00A0a"]
---
# A template may pad its images: some tools use " " as a placeholder there.
kind: Pod
path: ["spec.containers[]", "spec.initContainers[]"]
fields:
  image: {format: trimmed}
---
kind: Pod
rules:
  - id: pod/node-name-without-gates
    rule: "!has(self.spec.nodeName) || !has(self.spec.schedulingGates)"
    field: spec
    message: without nodeName while schedulingGates is set
    gateOn: PodSchedulingReadiness
    accept: [{spec: {nodeName: node-1, schedulingGates: []}}, {spec: {schedulingGates: [{name: quota}]}}]
    reject: [{spec: {nodeName: node-1, schedulingGates: [{name: quota}]}}]
  - id: pod/mirror-without-claims
    rule: "!('kubernetes.io/config.mirror' in self.metadata.annotations) || !has(self.spec.resourceClaims)"
    field: spec
    message: without resourceClaims in a mirror pod
    since: "1.33"
    gateOn: DynamicResourceAllocation
    with: {spec: {nodeName: node-1, resourceClaims: [{name: gpu, resourceClaimName: gpu}]}}
    accept: [{}]
    reject: [{metadata: {annotations: {kubernetes.io/config.mirror: hash}}}]
---
type: core.v1.PodTemplateSpec
sample:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: web}
  template: {spec: {containers: [{name: app, image: app}]}}
fields:
  metadata.labels: {use: [labels]}
  metadata.annotations: {use: [annotations]}
