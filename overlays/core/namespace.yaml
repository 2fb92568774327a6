# Upstream: pkg/apis/core/validation/validation.go: ValidateNamespace
# Upstream: staging/src/k8s.io/pod-security-admission/api/helpers.go: PolicyToEvaluate
version: 1
topic: namespace
type: core.v1.NamespaceSpec
sample: {apiVersion: v1, kind: Namespace, metadata: {name: team}, spec: {}}
fields:
  finalizers:
    items:
      format: qualified-name
      pattern: /|^(kubernetes|orphan|foregroundDeletion)$
      message: kubernetes, or a name with a prefix, as in example.com/name
    accept: [[kubernetes], [example.com/a, example.com/a], [orphan, foregroundDeletion]]
    reject: [[a], [Example.com/a], [a/b/c], [""]]
---
# Pod Security admission, which every server runs by default, refuses these as invalid fields.
kind: Namespace
path: metadata.labels
at: metadata.labels
rules:
  - id: namespace/pod-security-level
    rule: >-
      self.all(k, !k.matches('^pod-security[.]kubernetes[.]io/(enforce|audit|warn)$') ||
      self[k] in ['privileged', 'baseline', 'restricted'])
    message: privileged, baseline or restricted as a pod-security.kubernetes.io level
    onUpdate: ratchet
    accept:
      - {pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/audit: baseline}
      - {pod-security.kubernetes.io/warn: restricted, pod-security.kubernetes.io/other: any}
    reject:
      - pod-security.kubernetes.io/enforce: Restricted
      - pod-security.kubernetes.io/audit: ""
      - pod-security.kubernetes.io/warn: "true"
  - id: namespace/pod-security-version
    rule: >-
      self.all(k, !k.matches('^pod-security[.]kubernetes[.]io/(enforce|audit|warn)-version$') ||
      self[k].matches('^(latest|v1[.](0|[1-9][0-9]*))$'))
    message: latest or a minor release such as v1.34 as a pod-security.kubernetes.io version
    inexpressible: a number too large for 64 bits passes
    onUpdate: ratchet
    accept: [{pod-security.kubernetes.io/enforce-version: latest, pod-security.kubernetes.io/warn-version: v1.99}]
    reject:
      - pod-security.kubernetes.io/enforce-version: "1.34"
      - pod-security.kubernetes.io/audit-version: v1.34.0
      - pod-security.kubernetes.io/warn-version: ""
