# Upstream: staging/src/k8s.io/apiserver/pkg/apis/apiserver/validation/validation.go: ValidateAuthenticationConfiguration
version: 1
topic: authentication
formats:
  issuer-url:
    pattern: '^[Hh][Tt][Tt][Pp][Ss]:[^?#]*\??#?$'
    message: an https:// URL with no query or fragment
    inexpressible: parses a URL; a malformed host or one with a user passes
    accept: ["https://127.0.0.1:1/a"]
    reject: ["http://127.0.0.1:1", "https://127.0.0.1:1?a", 127.0.0.1]
---
type: io.k8s.config.apiserver.*.AuthenticationConfiguration
sample:
  apiVersion: apiserver.config.k8s.io/v1beta1
  kind: AuthenticationConfiguration
  jwt:
    - issuer: {url: "https://127.0.0.1:1", audiences: [a]}
      claimMappings: {username: {claim: sub, prefix: ""}}
fields:
  jwt: {maxItems: 64, unique: [issuer.url]}
  jwt[].issuer: {required: true}
  jwt[].claimMappings: {required: true}
  jwt[].claimMappings.username: {required: true}
  jwt[].userValidationRules[].expression: {required: true}
---
type: io.k8s.config.apiserver.*.Issuer
fields:
  url: {required: true, format: issuer-url}
  audiences: {required: true, unique: true}
  audiences[]: {minLength: 1}
  audienceMatchPolicy: {enum: [MatchAny]}
  egressSelectorType: {enum: [controlplane, cluster], accept: [""]}
  certificateAuthority:
    pattern: "-----BEGIN CERTIFICATE-----"
    message: certificates in PEM, and not a file's name or base64
    inexpressible: the certificates are not parsed
    accept: [""]
    reject: [/dev/null/ca.crt]
rules:
  - id: authentication/discovery-url
    rule: self.discoveryURL == '' || self.discoveryURL.is('issuer-url')
    field: discoveryURL
    message: an https:// URL with no query or fragment
    inexpressible: parses a URL; a malformed host or one with a user passes
    accept: [{discoveryURL: ""}, {discoveryURL: "https://127.0.0.1:1/a"}]
    reject: [{discoveryURL: "http://127.0.0.1:1"}]
  - id: authentication/audience-policy
    rule: size(self.audiences) < 2 || has(self.audienceMatchPolicy)
    field: audienceMatchPolicy
    message: needed, as MatchAny, when there are several audiences
    accept: [{audiences: [a, b], audienceMatchPolicy: MatchAny}]
    reject: [{audiences: [a, b]}]
---
type: io.k8s.config.apiserver.*.ClaimValidationRule
at: jwt[].claimValidationRules[]
with: {claim: a}
rules:
  - id: authentication/claim-or-expression
    exactlyOneOf: [claim, expression]
    accept: [{claim: null, expression: "true"}]
    reject: [{claim: null}, {expression: "true"}]
  - id: authentication/claim-message
    rule: "!has(self.claim) || !has(self.message)"
    field: message
    message: unset when claim is set
    accept: [{claim: null, expression: "true", message: a}]
    reject: [{message: a}]
  - id: authentication/required-value
    rule: "!has(self.expression) || !has(self.requiredValue)"
    field: requiredValue
    message: unset when expression is set
    accept: [{requiredValue: a}]
    reject: [{claim: null, expression: "true", requiredValue: a}]
---
type: io.k8s.config.apiserver.*.ClaimMappings
path: username
rules:
  - id: authentication/username
    atLeastOneOf: [claim, expression]
    accept: [{claim: null, prefix: null, expression: claims.sub}]
    reject: [{claim: null}]
---
type: [io.k8s.config.apiserver.*.PrefixedClaimOrExpression, io.k8s.config.apiserver.*.ClaimOrExpression]
rules:
  - id: authentication/one-mapping
    atMostOneOf: [claim, expression]
    accept: [{claim: email}]
    reject: [{expression: claims.sub}]
---
type: io.k8s.config.apiserver.*.PrefixedClaimOrExpression
rules:
  - id: authentication/claim-prefix
    rule: "!has(self.claim) || has(self.prefix)"
    field: prefix
    message: needed when claim is set, even if it is the empty string
    accept: [{prefix: "a:"}]
    reject: [{prefix: null}]
  - id: authentication/expression-prefix
    rule: "!has(self.expression) || !has(self.prefix)"
    field: prefix
    message: unset when expression is set
    accept: [{claim: null, prefix: null, expression: claims.sub}]
    reject: [{claim: null, expression: claims.sub}]
---
type: io.k8s.config.apiserver.*.ExtraMapping
at: jwt[].claimMappings.extra[]
with: {key: example.com/a, valueExpression: claims.sub}
fields:
  key:
    required: true
    pattern: ^(?&dns-subdomain)/[-a-z0-9/._~%!$&'()*+,;=:]+$
    message: a domain, a slash and a path in lower case, as in example.com/team
    accept: [example.com/a/b]
    reject: [a, example.com/A]
  valueExpression: {required: true, accept: [claims.sub]}
---
type: io.k8s.config.apiserver.*.AnonymousAuthConfig
at: anonymous
rules:
  - id: authentication/anonymous-conditions
    rule: self.enabled || !has(self.conditions)
    field: conditions
    message: unset unless enabled is true
    accept: [{enabled: true, conditions: [{path: /livez}]}]
    reject: [{conditions: [{path: /livez}]}]
