# Upstream: staging/src/k8s.io/apiserver/pkg/apis/audit/validation/validation.go: ValidatePolicy
# Upstream: staging/src/k8s.io/apiserver/pkg/audit/policy/reader.go: LoadPolicyFromBytes
version: 1
topic: audit
type: [io.k8s.config.audit.*.Policy, io.k8s.config.audit.*.PolicyRule]
sample: {apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata}]}
fields:
  omitStages[]: {enum: [RequestReceived, ResponseStarted, ResponseComplete, Panic]}
---
type: io.k8s.config.audit.*.Policy
fields:
  rules: {required: true}
---
type: io.k8s.config.audit.*.PolicyRule
fields:
  level:
    required: true
    enum:
      None: Nothing is logged.
      Metadata: Who did what and when, without any body.
      Request: Also the body of the request.
      RequestResponse: Also the bodies of the request and the response.
  nonResourceURLs[]:
    pattern: ^(\*|/[^*]*\*?)$
    message: a path that starts with / and has * only at its end, or * alone
    accept: ["*", /healthz*]
    reject: [healthz, /a*/b]
rules:
  - id: audit/urls-or-resources
    rule: "!has(self.nonResourceURLs) || !has(self.resources) && !has(self.namespaces)"
    field: nonResourceURLs
    message: unset when resources or namespaces is set
    accept: [{nonResourceURLs: [/a]}]
    reject: [{nonResourceURLs: [/a], namespaces: [a]}]
---
type: io.k8s.config.audit.*.GroupResources
at: rules[].resources[]
fields:
  group:
    pattern: ^(\*|(?&dns-subdomain))$
    message: an API group without a version, such as apps
    accept: [apps, rbac.authorization.k8s.io]
    reject: [apps/v1]
rules:
  - id: audit/resource-names
    rule: "!has(self.resourceNames) || has(self.resources)"
    field: resources
    message: needed when resourceNames is set
    accept: [{resourceNames: [a], resources: [pods]}]
    reject: [{resourceNames: [a]}]
