# Upstream: pkg/apis/admissionregistration/validation/validation.go: validateValidatingWebhook, validateMutatingWebhook
version: 1
topic: webhook
formats:
  webhook-name:
    format: dns-subdomain
    pattern: \..*\.
    message: a lower-case domain name of at least three parts, as in policy.example.com
    accept: [a.b.c]
    reject: [policy, example.com, A.b.c, a.b.c.]
---
type: [admissionregistration.v1.ValidatingWebhook, admissionregistration.v1.MutatingWebhook]
sample:
  apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: policy}
  webhooks: [{name: policy.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://policy.example"}}]
fields:
  name: {id: webhook/name, required: true, format: webhook-name}
  failurePolicy:
    id: webhook/failure-policy
    default: Fail
    enum: {Fail: refuse the request if the call fails, Ignore: let the request through if the call fails}
  matchPolicy:
    id: webhook/match-policy
    default: Equivalent
    enum: {Equivalent: also match other versions of the resource, Exact: match only the listed versions}
  sideEffects:
    id: webhook/side-effects
    required: true
    enum: {None: the webhook changes nothing else, NoneOnDryRun: it changes nothing else on a dry run}
    onUpdate: ratchet
    reject: [Some, Unknown]
  timeoutSeconds: {id: webhook/timeout, default: 10, minimum: 1, maximum: 30}
  admissionReviewVersions:
    id: webhook/review-versions
    required: true
    unique: true
    items: {format: dns-1035-label}
    accept: [[v1], [v2, v1beta1]]
    reject: [[v1, v1], [v1, V2]]
rules:
  - id: webhook/known-review-version
    rule: "!has(self.admissionReviewVersions) || self.admissionReviewVersions.exists(v, v in ['v1', 'v1beta1'])"
    field: admissionReviewVersions
    message: a list that includes v1 or v1beta1
    onUpdate: ratchet
    accept: [{admissionReviewVersions: [v2, v1]}]
    reject: [{admissionReviewVersions: [v2]}]
---
type: admissionregistration.v1.MutatingWebhook
fields:
  reinvocationPolicy:
    default: Never
    enum: {Never: call once, IfNeeded: call again if a later plugin changes the object}
---
kind:
  - admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
  - admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
fields:
  webhooks: {id: webhook/unique-names, unique: [name], onUpdate: ratchet}
---
type: [admissionregistration.v1.ValidatingWebhook, admissionregistration.v1.MutatingWebhook]
fields:
  matchConditions: {dropped: true, gateOff: AdmissionWebhookMatchConditions}
---
type: [admissionregistration.v1.ValidatingWebhook, admissionregistration.v1.MutatingWebhook]
gateOn: AdmissionWebhookMatchConditions
use: [match-conditions]
