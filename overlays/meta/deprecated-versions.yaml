# Upstream: staging/src/k8s.io/apiserver/pkg/endpoints/deprecation/deprecation.go: IsDeprecated, WarningMessage
# `since` is the release that deprecated a version, and `until` the last one that served it.
version: 1
kind:
  - admissionregistration.k8s.io/v1beta1/MutatingWebhookConfiguration
  - admissionregistration.k8s.io/v1beta1/ValidatingWebhookConfiguration
since: "1.16"
until: "1.21"
deprecated: use admissionregistration.k8s.io/v1; removed in 1.22
---
kind:
  - admissionregistration.k8s.io/v1alpha1/ValidatingAdmissionPolicy
  - admissionregistration.k8s.io/v1alpha1/ValidatingAdmissionPolicyBinding
since: "1.29"
until: "1.31"
deprecated: use admissionregistration.k8s.io/v1; removed in 1.32
---
kind:
  - admissionregistration.k8s.io/v1beta1/ValidatingAdmissionPolicy
  - admissionregistration.k8s.io/v1beta1/ValidatingAdmissionPolicyBinding
since: "1.31"
until: "1.33"
deprecated: use admissionregistration.k8s.io/v1; removed in 1.34
---
kind:
  - admissionregistration.k8s.io/v1alpha1/MutatingAdmissionPolicy
  - admissionregistration.k8s.io/v1alpha1/MutatingAdmissionPolicyBinding
since: "1.35"
deprecated: use admissionregistration.k8s.io/v1beta1 or later; due to be removed in 1.38
---
kind:
  - admissionregistration.k8s.io/v1beta1/MutatingAdmissionPolicy
  - admissionregistration.k8s.io/v1beta1/MutatingAdmissionPolicyBinding
since: "1.37"
deprecated: use admissionregistration.k8s.io/v1; due to be removed in 1.40
---
kind: apiextensions.k8s.io/v1beta1/CustomResourceDefinition
since: "1.16"
until: "1.21"
deprecated: use apiextensions.k8s.io/v1; removed in 1.22
---
kind: apiregistration.k8s.io/v1beta1/APIService
since: "1.19"
until: "1.21"
deprecated: use apiregistration.k8s.io/v1; removed in 1.22
---
kind: [apps/v1beta1/ControllerRevision, apps/v1beta1/Deployment, apps/v1beta1/StatefulSet]
since: "1.8"
until: "1.15"
deprecated: use apps/v1; removed in 1.16
---
kind:
  - apps/v1beta2/ControllerRevision
  - apps/v1beta2/DaemonSet
  - apps/v1beta2/Deployment
  - apps/v1beta2/ReplicaSet
  - apps/v1beta2/StatefulSet
since: "1.9"
until: "1.15"
deprecated: use apps/v1; removed in 1.16
---
kind: authentication.k8s.io/v1beta1/TokenReview
since: "1.19"
until: "1.21"
deprecated: use authentication.k8s.io/v1; removed in 1.22
---
kind: authentication.k8s.io/v1alpha1/SelfSubjectReview
since: "1.29"
until: "1.31"
deprecated: use authentication.k8s.io/v1; removed in 1.32
---
kind: authentication.k8s.io/v1beta1/SelfSubjectReview
since: "1.30"
until: "1.32"
deprecated: use authentication.k8s.io/v1; removed in 1.33
---
kind: authorization.k8s.io/v1beta1/*Review
since: "1.19"
until: "1.21"
deprecated: use authorization.k8s.io/v1; removed in 1.22
---
kind: autoscaling/v2beta1/HorizontalPodAutoscaler
since: "1.22"
until: "1.24"
deprecated: use autoscaling/v2; removed in 1.25
---
kind: autoscaling/v2beta2/HorizontalPodAutoscaler
since: "1.23"
until: "1.25"
deprecated: use autoscaling/v2; removed in 1.26
---
kind: batch/v1beta1/CronJob
since: "1.21"
until: "1.24"
deprecated: use batch/v1; removed in 1.25
---
kind: certificates.k8s.io/v1beta1/CertificateSigningRequest
since: "1.19"
until: "1.21"
deprecated: use certificates.k8s.io/v1; removed in 1.22
---
kind: certificates.k8s.io/v1alpha1/ClusterTrustBundle
since: "1.34"
until: "1.36"
deprecated: use certificates.k8s.io/v1beta1 or later; removed in 1.37
---
kind: [certificates.k8s.io/v1beta1/ClusterTrustBundle, certificates.k8s.io/v1beta1/PodCertificateRequest]
since: "1.37"
deprecated: use certificates.k8s.io/v1; due to be removed in 1.40
---
kind: coordination.k8s.io/v1beta1/Lease
since: "1.19"
until: "1.21"
deprecated: use coordination.k8s.io/v1; removed in 1.22
---
kind: coordination.k8s.io/v1alpha2/LeaseCandidate
since: "1.35"
deprecated: use coordination.k8s.io/v1beta1; due to be removed in 1.38
---
kind: coordination.k8s.io/v1beta1/LeaseCandidate
since: "1.36"
deprecated: no later version takes its place yet; due to be removed in 1.39
---
kind: core/v1/ComponentStatus
since: "1.19"
deprecated: ask the server's /livez and /readyz endpoints instead
---
kind: core/v1/Endpoints
since: "1.33"
deprecated: use discovery.k8s.io/v1 EndpointSlice
---
kind: discovery.k8s.io/v1beta1/EndpointSlice
since: "1.21"
until: "1.24"
deprecated: use discovery.k8s.io/v1; removed in 1.25
---
kind: events.k8s.io/v1beta1/Event
since: "1.22"
until: "1.24"
deprecated: use events.k8s.io/v1; removed in 1.25
---
kind: [extensions/v1beta1/DaemonSet, extensions/v1beta1/Deployment, extensions/v1beta1/ReplicaSet]
since: "1.8"
until: "1.15"
deprecated: use apps/v1; removed in 1.16
---
kind: extensions/v1beta1/NetworkPolicy
since: "1.9"
until: "1.15"
deprecated: use networking.k8s.io/v1; removed in 1.16
---
kind: extensions/v1beta1/PodSecurityPolicy
since: "1.11"
until: "1.15"
deprecated: use policy/v1beta1; removed in 1.16
---
kind: extensions/v1beta1/Ingress
since: "1.14"
until: "1.21"
deprecated: use networking.k8s.io/v1; removed in 1.22
---
kind:
  - flowcontrol.apiserver.k8s.io/v1alpha1/FlowSchema
  - flowcontrol.apiserver.k8s.io/v1alpha1/PriorityLevelConfiguration
since: "1.20"
until: "1.20"
deprecated: use flowcontrol.apiserver.k8s.io/v1beta1 or later; removed in 1.21
---
kind:
  - flowcontrol.apiserver.k8s.io/v1beta1/FlowSchema
  - flowcontrol.apiserver.k8s.io/v1beta1/PriorityLevelConfiguration
since: "1.23"
until: "1.25"
deprecated: use flowcontrol.apiserver.k8s.io/v1beta2 or later; removed in 1.26
---
kind:
  - flowcontrol.apiserver.k8s.io/v1beta2/FlowSchema
  - flowcontrol.apiserver.k8s.io/v1beta2/PriorityLevelConfiguration
since: "1.26"
until: "1.28"
deprecated: use flowcontrol.apiserver.k8s.io/v1beta3 or later; removed in 1.29
---
kind:
  - flowcontrol.apiserver.k8s.io/v1beta3/FlowSchema
  - flowcontrol.apiserver.k8s.io/v1beta3/PriorityLevelConfiguration
since: "1.29"
until: "1.31"
deprecated: use flowcontrol.apiserver.k8s.io/v1; removed in 1.32
---
kind: [networking.k8s.io/v1beta1/Ingress, networking.k8s.io/v1beta1/IngressClass]
since: "1.19"
until: "1.21"
deprecated: use networking.k8s.io/v1; removed in 1.22
---
kind: networking.k8s.io/v1alpha1/ClusterCIDR
since: "1.28"
until: "1.28"
deprecated: no later version takes its place; removed in 1.29
---
kind: [networking.k8s.io/v1alpha1/IPAddress, networking.k8s.io/v1alpha1/ServiceCIDR]
since: "1.30"
until: "1.30"
deprecated: use networking.k8s.io/v1beta1 or later; removed in 1.31
---
kind: [networking.k8s.io/v1beta1/IPAddress, networking.k8s.io/v1beta1/ServiceCIDR]
since: "1.34"
until: "1.36"
deprecated: use networking.k8s.io/v1; removed in 1.37
---
kind: node.k8s.io/v1beta1/RuntimeClass
since: "1.22"
until: "1.24"
deprecated: use node.k8s.io/v1; removed in 1.25
---
kind: policy/v1beta1/PodDisruptionBudget
since: "1.21"
until: "1.24"
deprecated: use policy/v1; removed in 1.25
---
kind: policy/v1beta1/PodSecurityPolicy
since: "1.21"
until: "1.24"
deprecated: use Pod Security admission; removed in 1.25
---
kind: [rbac.authorization.k8s.io/v1beta1/*Role, rbac.authorization.k8s.io/v1beta1/*RoleBinding]
since: "1.17"
until: "1.21"
deprecated: use rbac.authorization.k8s.io/v1; removed in 1.22
---
kind: resource.k8s.io/v1alpha3/DeviceTaintRule
since: "1.36"
deprecated: use resource.k8s.io/v1beta2 or later; due to be removed in 1.39
---
kind:
  - resource.k8s.io/v1beta1/DeviceClass
  - resource.k8s.io/v1beta1/ResourceClaim
  - resource.k8s.io/v1beta1/ResourceClaimTemplate
  - resource.k8s.io/v1beta1/ResourceSlice
since: "1.35"
deprecated: use resource.k8s.io/v1; due to be removed in 1.38
---
kind:
  - resource.k8s.io/v1beta2/DeviceClass
  - resource.k8s.io/v1beta2/ResourceClaim
  - resource.k8s.io/v1beta2/ResourceClaimTemplate
  - resource.k8s.io/v1beta2/ResourceSlice
since: "1.36"
deprecated: use resource.k8s.io/v1; due to be removed in 1.39
---
kind: scheduling.k8s.io/v1beta1/PriorityClass
since: "1.14"
until: "1.21"
deprecated: use scheduling.k8s.io/v1; removed in 1.22
---
kind: storage.k8s.io/v1beta1/CSINode
since: "1.17"
until: "1.21"
deprecated: use storage.k8s.io/v1; removed in 1.22
---
kind: [storage.k8s.io/v1beta1/CSIDriver, storage.k8s.io/v1beta1/StorageClass, storage.k8s.io/v1beta1/VolumeAttachment]
since: "1.19"
until: "1.21"
deprecated: use storage.k8s.io/v1; removed in 1.22
---
kind: [storage.k8s.io/v1alpha1/CSIStorageCapacity, storage.k8s.io/v1alpha1/VolumeAttachment]
since: "1.21"
until: "1.23"
deprecated: use storage.k8s.io/v1beta1 or later; removed in 1.24
---
kind: storage.k8s.io/v1beta1/CSIStorageCapacity
since: "1.24"
until: "1.26"
deprecated: use storage.k8s.io/v1; removed in 1.27
---
kind: storage.k8s.io/v1alpha1/VolumeAttributesClass
since: "1.32"
until: "1.34"
deprecated: use storage.k8s.io/v1beta1 or later; removed in 1.35
---
kind: storage.k8s.io/v1beta1/VolumeAttributesClass
since: "1.34"
until: "1.36"
deprecated: use storage.k8s.io/v1; removed in 1.37
---
kind: storagemigration.k8s.io/v1alpha1/StorageVersionMigration
since: "1.33"
until: "1.34"
deprecated: use storagemigration.k8s.io/v1beta1; removed in 1.35
---
kind: storagemigration.k8s.io/v1beta1/StorageVersionMigration
since: "1.37"
deprecated: use storagemigration.k8s.io/v1; due to be removed in 1.40
