# Upstream: staging/src/k8s.io/apimachinery/pkg/api/validation/objectmeta.go: ValidateObjectMetaAccessor
# Upstream: staging/src/k8s.io/apiserver/pkg/registry/rest/create.go: BeforeCreate
# The name of each kind. Kinds are listed one by one, so that a kind from a later release gets no format
# that might be wrong for it. Rules particular to one kind's name are with that kind.
version: 1
topic: metadata
kind: ["@namespaced", "@cluster"]
# A LimitRange without a name is given a random one.
except: ["@aggregated", "*Review", core/Binding, core/ComponentStatus, core/LimitRange, policy/Eviction, TokenRequest, Scale]
sample: {apiVersion: v1, kind: ConfigMap, metadata: {name: web}}
rules:
  - id: metadata/name-required
    rule: has(self.metadata.name) || has(self.metadata.generateName)
    field: metadata.name
    message: needed unless generateName is set
    accept: [{metadata: {name: null, generateName: web-}}]
    reject: [{metadata: null}, {metadata: {name: ""}}, {metadata: {name: null, generateName: ""}}]
---
# A prefix is checked without the character before its final dash, but the name made from it is checked whole.
# Only the first 58 characters go into that name.
define: generated-dns-name
rules:
  - id: metadata/generated-name
    rule: >-
      self.?name.orValue('') != '' || !has(self.generateName) || size(self.generateName) > 58
      || !self.generateName.matches('[^-a-z0-9]-$|(^|[.])--$')
    field: generateName
    message: the start of a valid name, with a lower-case letter or digit before the final dash
    accept: [{name: null, generateName: web--}, {generateName: web_-}]
    reject: [{name: null, generateName: web_-}, {name: null, generateName: web.-}]
---
kind:
  - "@custom"
  - core/ConfigMap
  - core/Endpoints
  - core/LimitRange
  - core/Node
  - core/PersistentVolume
  - core/PersistentVolumeClaim
  - core/Pod
  - core/PodTemplate
  - core/ResourceQuota
  - core/Secret
  - core/ServiceAccount
  - admissionregistration.k8s.io/MutatingAdmissionPolicy
  - admissionregistration.k8s.io/MutatingAdmissionPolicyBinding
  - admissionregistration.k8s.io/MutatingWebhookConfiguration
  - admissionregistration.k8s.io/ValidatingAdmissionPolicy
  - admissionregistration.k8s.io/ValidatingAdmissionPolicyBinding
  - admissionregistration.k8s.io/ValidatingWebhookConfiguration
  - apiextensions.k8s.io/CustomResourceDefinition
  - apps/ControllerRevision
  - apps/DaemonSet
  - apps/Deployment
  - apps/ReplicaSet
  - autoscaling/HorizontalPodAutoscaler
  - batch/CronJob
  - batch/Job
  - coordination.k8s.io/Lease
  - discovery.k8s.io/EndpointSlice
  - events.k8s.io/v1/Event
  - flowcontrol.apiserver.k8s.io/FlowSchema
  - flowcontrol.apiserver.k8s.io/PriorityLevelConfiguration
  - networking.k8s.io/Ingress
  - networking.k8s.io/IngressClass
  - networking.k8s.io/NetworkPolicy
  - networking.k8s.io/ServiceCIDR
  - node.k8s.io/RuntimeClass
  - resource.k8s.io/DeviceClass
  - resource.k8s.io/DeviceTaintRule
  - resource.k8s.io/PodSchedulingContext
  - resource.k8s.io/ResourceClaim
  - resource.k8s.io/ResourceClaimParameters
  - resource.k8s.io/ResourceClaimTemplate
  - resource.k8s.io/ResourceClass
  - resource.k8s.io/ResourceClassParameters
  - resource.k8s.io/ResourceSlice
  - scheduling.k8s.io/PriorityClass
  - storage.k8s.io/v1/CSIDriver
  - storage.k8s.io/CSINode
  - storage.k8s.io/CSIStorageCapacity
  - storage.k8s.io/StorageClass
  - storage.k8s.io/VolumeAttachment
  - storage.k8s.io/VolumeAttributesClass
path: metadata
use: [subdomain-name]
---
define: subdomain-name
use: [generated-dns-name]
fields:
  name: {id: metadata/subdomain-name, format: dns-subdomain}
  generateName: {id: metadata/subdomain-prefix, format: dns-subdomain-prefix}
---
define: label-name
sample: {apiVersion: v1, kind: Namespace, metadata: {name: web}}
use: [generated-dns-name]
fields:
  name: {id: metadata/label-name, format: dns-label}
  generateName: {id: metadata/label-prefix, format: dns-label-prefix}
---
kind: [core/Namespace, core/Service, networking.k8s.io/ClusterCIDR]
path: metadata
use: [label-name]
---
kind: core/Service
path: metadata
gateOff: RelaxedServiceNameValidation
sample: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
fields:
  name:
    id: metadata/service-name
    notPattern: ^[0-9]
    message: a name that starts with a letter
    accept: [web-0]
    reject: [0-web]
rules:
  - id: metadata/service-prefix
    rule: "!self.generateName.matches('^[0-9]') || has(self.name) && self.generateName.matches('^.-$')"
    field: generateName
    message: a prefix that starts with a letter
    accept: [{name: null, generateName: web-}, {generateName: 0-}]
    reject: [{generateName: 0web-}, {name: null, generateName: 0-}]
---
kind: apps/StatefulSet
path: metadata
until: "1.25"
sample:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: web}
  spec:
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: nginx}]}}
use: [subdomain-name]
---
kind: apps/StatefulSet
path: metadata
since: "1.29"
use: [label-name]
---
# Every stored object's name is a segment of its URL. These kinds ask for no more, or have a form of their own.
kind:
  - core/Event
  - apiregistration.k8s.io/APIService
  - certificates.k8s.io/CertificateSigningRequest
  - certificates.k8s.io/ClusterTrustBundle
  - internal.apiserver.k8s.io/StorageVersion
  - networking.k8s.io/IPAddress
  - policy/PodDisruptionBudget
path: metadata
sample: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}}
fields:
  name: {id: metadata/path-segment-name, format: path-segment}
  generateName: {id: metadata/path-segment-prefix, format: path-segment-prefix}
---
kind: [rbac.authorization.k8s.io/*Role, rbac.authorization.k8s.io/*RoleBinding]
path: metadata
sample: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: web}}
fields:
  name: {id: metadata/rbac-name, format: path-segment}
  generateName: {id: metadata/rbac-prefix, format: path-segment}
---
kind: coordination.k8s.io/LeaseCandidate
path: metadata
sample:
  apiVersion: coordination.k8s.io/v1alpha2
  kind: LeaseCandidate
  metadata: {name: web}
  spec: {leaseName: leader, binaryVersion: 1.0.0, strategy: example.com/newest}
fields:
  name: {id: metadata/lease-candidate-name, format: config-key}
  generateName: {id: metadata/lease-candidate-prefix, format: config-key}
---
# A Binding names the pod that it binds.
kind: core/Binding
sample: {apiVersion: v1, kind: Binding, metadata: {name: web}, target: {name: node-1}}
fields:
  metadata.name: {id: metadata/binding-name, required: true, format: path-segment}
