# Upstream: pkg/apis/admissionregistration/validation/static_suffix.go: ValidateStaticSuffix
version: 1
topic: admission
kind:
  - admissionregistration.k8s.io/*WebhookConfiguration
  - admissionregistration.k8s.io/*AdmissionPolicy
  - admissionregistration.k8s.io/*AdmissionPolicyBinding
gateOn: ManifestBasedAdmissionControlConfig
sample: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: policy}}
fields:
  metadata.name:
    id: admission/static-name
    notPattern: \.static\.k8s\.io$
    message: a name that does not end in .static.k8s.io, which is kept for the files that the API server itself loads
    accept: [static.k8s.io]
    reject: [policy.static.k8s.io]
