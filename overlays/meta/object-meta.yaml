# Upstream: staging/src/k8s.io/apimachinery/pkg/api/validation/objectmeta.go:
#   ValidateObjectMetaAccessor, ValidateOwnerReferences, ValidateFinalizers
# Upstream: pkg/apis/core/validation/validation.go: ValidateObjectMeta, validateKubeFinalizerName
# What the server checks in the metadata of every object that it stores. Names are in names.yaml.
version: 1
topic: metadata
formats:
  owner-api-version:
    pattern: ^([^/]*/)?[^/]+$
    message: a version or group/version, as in v1 or apps/v1
    accept: [v1, apps/v1]
    reject: [apps/, a/b/c, ""]
---
define: object-meta
fields:
  labels: {use: [labels]}
  annotations: {use: [annotations]}
  finalizers[]: {id: metadata/finalizer-name, format: qualified-name, accept: [example.com/cleanup, orphan]}
  ownerReferences[]: {use: [owner-reference]}
  ownerReferences:
    id: metadata/two-controllers
    partOf: metadata/one-controller
    # The server removes repeats before it counts, so only a list without repeats is judged.
    # Each branch says: if the item at this index is the controller, no later one is.
    patch:
      if:
        type: array
        minItems: 2
        uniqueItems: true
        # With a null, two entries can be repeats without being written alike.
        items: {properties: {blockOwnerDeletion: {type: boolean}}}
        not:
          allOf:
            - if: {items: [{required: [controller], properties: {controller: {const: true}}}]}
              then: {items: [{}], additionalItems: {properties: {controller: {not: {const: true}}}}}
            - if: {items: [{}, {required: [controller], properties: {controller: {const: true}}}]}
              then: {items: [{}, {}], additionalItems: {properties: {controller: {not: {const: true}}}}}
            - if: {items: [{}, {}, {required: [controller], properties: {controller: {const: true}}}]}
              then: {items: [{}, {}, {}], additionalItems: {properties: {controller: {not: {const: true}}}}}
      then: {const: a list in which at most one owner has controller set to true}
    accept:
      - [{apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}, {apiVersion: v1, kind: Pod, name: b, uid: b, controller: false}]
    reject:
      - [{apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}, {apiVersion: v1, kind: Pod, name: b, uid: b, controller: true}]
      - - {apiVersion: v1, kind: Pod, name: a, uid: a}
        - {apiVersion: v1, kind: Pod, name: b, uid: b, controller: true}
        - {apiVersion: v1, kind: Pod, name: c, uid: c, controller: true}
  selfLink: {deprecated: leave it out; the server no longer sets it, since: "1.25"}
rules:
  - id: metadata/finalizer-conflict
    rule: "!(has(self.finalizers) && 'orphan' in self.finalizers && 'foregroundDeletion' in self.finalizers)"
    field: finalizers
    message: a list with orphan or foregroundDeletion, not both
    accept: [{finalizers: [orphan]}, {finalizers: [foregroundDeletion, kubernetes]}]
    reject: [{finalizers: [orphan, foregroundDeletion]}]
  - id: metadata/one-controller
    rule: >-
      !has(self.ownerReferences) || self.ownerReferences.all(a, !a.?controller.orValue(false) ||
      self.ownerReferences.all(b, a == b || !b.?controller.orValue(false)))
    field: ownerReferences
    message: a list in which at most one owner has controller set to true
    inexpressible: compares items with each other; caught when the first controller is among the first three owners
    accept:
      - ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}, {apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}]
    reject:
      - ownerReferences:
          - {apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}
          - {apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}
          - {apiVersion: v1, kind: Pod, name: b, uid: b, controller: true}
---
topic: owner
define: owner-reference
with: {apiVersion: apps/v1, kind: Deployment, name: web, uid: 6f1c2a}
fields:
  apiVersion: {id: owner/api-version, required: true, format: owner-api-version}
  kind: {id: owner/kind, required: true}
  name: {id: owner/name, required: true}
  uid: {id: owner/uid, required: true}
rules:
  - id: owner/not-an-event
    rule: "!(has(self.kind) && self.kind == 'Event' && has(self.apiVersion) && self.apiVersion in ['v1', '/v1'])"
    field: kind
    message: a kind other than Event, which cannot own objects
    accept: [{apiVersion: events.k8s.io/v1, kind: Event}]
    reject: [{apiVersion: v1, kind: Event}]
---
# Kinds that are requests, and are never stored, skip these checks. An aggregated server has its own.
topic: metadata
kind: ["@namespaced", "@cluster"]
except: ["@aggregated", "*Review", core/Binding, core/ComponentStatus, policy/Eviction, TokenRequest, Scale]
path: metadata
sample: {apiVersion: v1, kind: ConfigMap, metadata: {name: web}}
use: [object-meta]
---
# A cluster-scoped object's namespace is discarded.
kind: "@namespaced"
except: ["@aggregated", core/Binding, policy/Eviction, TokenRequest, Scale]
fields:
  metadata.namespace: {id: metadata/namespace, format: dns-label}
---
# The other kinds overwrite generation.
kind:
  - core/ConfigMap
  - core/Endpoints
  - core/Event
  - core/LimitRange
  - core/Namespace
  - core/Node
  - core/PersistentVolume
  - core/PersistentVolumeClaim
  - core/ResourceQuota
  - core/Secret
  - core/Service
  - core/ServiceAccount
  - apiregistration.k8s.io/APIService
  - apps/ControllerRevision
  - autoscaling/HorizontalPodAutoscaler
  - certificates.k8s.io/CertificateSigningRequest
  - coordination.k8s.io/Lease
  - coordination.k8s.io/LeaseCandidate
  - events.k8s.io/Event
  - internal.apiserver.k8s.io/StorageVersion
  - networking.k8s.io/ClusterCIDR
  - networking.k8s.io/IPAddress
  - networking.k8s.io/ServiceCIDR
  - node.k8s.io/RuntimeClass
  - rbac.authorization.k8s.io/*Role
  - rbac.authorization.k8s.io/*RoleBinding
  - resource.k8s.io/PodSchedulingContext
  - resource.k8s.io/ResourceClaim
  - resource.k8s.io/ResourceClaimParameters
  - resource.k8s.io/ResourceClaimTemplate
  - resource.k8s.io/ResourceClass
  - resource.k8s.io/ResourceClassParameters
  - storage.k8s.io/CSIDriver
  - storage.k8s.io/CSINode
  - storage.k8s.io/CSIStorageCapacity
  - storage.k8s.io/StorageClass
  - storage.k8s.io/VolumeAttachment
  - storage.k8s.io/VolumeAttributesClass
fields:
  metadata.generation: {id: metadata/generation, minimum: 0}
---
kind: core/Pod
until: "1.32"
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: nginx}]}}
fields:
  metadata.generation: {id: metadata/pod-generation, minimum: 0}
---
# The other kinds, custom ones included, take a finalizer without a prefix.
kind:
  - core/ConfigMap
  - core/Endpoints
  - core/LimitRange
  - core/Namespace
  - core/Node
  - core/PersistentVolume
  - core/PersistentVolumeClaim
  - core/Pod
  - core/PodTemplate
  - core/ReplicationController
  - core/ResourceQuota
  - core/Secret
  - core/Service
  - core/ServiceAccount
  - apps/ControllerRevision
  - apps/DaemonSet
  - apps/Deployment
  - apps/ReplicaSet
  - apps/StatefulSet
  - autoscaling/HorizontalPodAutoscaler
  - batch/CronJob
  - batch/Job
  - certificates.k8s.io/CertificateSigningRequest
  - discovery.k8s.io/EndpointSlice
  - events.k8s.io/v1/Event
  - flowcontrol.apiserver.k8s.io/FlowSchema
  - flowcontrol.apiserver.k8s.io/PriorityLevelConfiguration
  - internal.apiserver.k8s.io/StorageVersion
  - networking.k8s.io/ClusterCIDR
  - networking.k8s.io/IPAddress
  - networking.k8s.io/Ingress
  - networking.k8s.io/IngressClass
  - networking.k8s.io/NetworkPolicy
  - networking.k8s.io/ServiceCIDR
  - rbac.authorization.k8s.io/*Role
  - rbac.authorization.k8s.io/*RoleBinding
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
  - storage.k8s.io/CSIDriver
  - storage.k8s.io/CSINode
  - storage.k8s.io/CSIStorageCapacity
  - storage.k8s.io/StorageClass
  - storage.k8s.io/VolumeAttachment
  - storage.k8s.io/VolumeAttributesClass
sample: {apiVersion: v1, kind: ConfigMap, metadata: {name: web}}
fields:
  metadata.finalizers[]:
    id: metadata/finalizer-prefix
    pattern: /|^(kubernetes|orphan|foregroundDeletion)$
    message: a name with a prefix, as in example.com/cleanup, or one of kubernetes, orphan and foregroundDeletion
    accept: [example.com/cleanup, kubernetes, orphan, foregroundDeletion]
    reject: [cleanup, cleanup.example.com]
