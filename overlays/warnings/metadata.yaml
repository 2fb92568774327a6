# Upstream: staging/src/k8s.io/apiserver/pkg/endpoints/handlers/rest.go: dedupOwnerReferencesAndAddWarning
# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/registry/customresource/validator.go: validateKubeFinalizerName
# Upstream: pkg/registry/core/serviceaccount/strategy.go: warnIfHasEnforceMountableSecretsAnnotation
# Upstream: pkg/apis/admissionregistration/validation/static_suffix.go: WarningsForStaticSuffix
# Owners, finalizers, and the names and annotations that no other file here is about.
version: 1
topic: warning
kind: ["@namespaced", "@cluster"]
except: ["@aggregated"]
path: metadata.ownerReferences
sample: {apiVersion: v1, kind: ConfigMap, metadata: {name: web}}
at: metadata.ownerReferences
rules:
  - id: warning/repeated-owner
    severity: warning
    rule: isDistinct(self)
    message: an owner that is not in the list already, since the server drops a repeat
    accept: [[{apiVersion: v1, kind: Pod, name: a, uid: a}, {apiVersion: v1, kind: Pod, name: b, uid: a}]]
    reject: [[{apiVersion: v1, kind: Pod, name: a, uid: a}, {apiVersion: v1, kind: Pod, name: a, uid: a}]]
---
kind: core/ServiceAccount
path: metadata.annotations
since: "1.32"
sample: {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
at: metadata.annotations
rules:
  - id: warning/mountable-secrets-annotation
    severity: warning
    rule: self.all(k, k != 'kubernetes.io/enforce-mountable-secrets')
    message: removed, since it is deprecated; put Secrets that these pods must not mount in another namespace
    accept: [{example.com/enforce-mountable-secrets: "true"}]
    reject: [{kubernetes.io/enforce-mountable-secrets: "true"}]
---
# With the gate on, such a name is refused.
kind:
  - admissionregistration.k8s.io/*WebhookConfiguration
  - admissionregistration.k8s.io/*AdmissionPolicy
  - admissionregistration.k8s.io/*AdmissionPolicyBinding
path: metadata.name
since: "1.36"
gateOff: ManifestBasedAdmissionControlConfig
sample: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: policy}}
rules:
  - id: warning/static-name
    severity: warning
    rule: "!self.endsWith('.static.k8s.io')"
    message: a name that does not end in .static.k8s.io, which is kept for the files that the API server itself loads
    accept: [static.k8s.io]
    reject: [policy.static.k8s.io]
---
# Some built-in kinds refuse such a finalizer, and the others say nothing. Servers warn of it from 1.29, but a custom
# resource gets the rules of the newest release.
kind: "@custom"
path: metadata.finalizers[]
since: "1.29"
sample: {apiVersion: example.com/v1, kind: Widget, metadata: {name: web}}
at: metadata.finalizers[]
rules:
  - id: warning/finalizer-prefix
    severity: warning
    rule: self.contains('/') || self in ['kubernetes', 'orphan', 'foregroundDeletion']
    message: a name with a prefix, as in example.com/cleanup, so that no other controller uses the same
    accept: [example.com/cleanup, orphan]
    reject: [cleanup, cleanup.example.com]
