# Upstream: staging/src/k8s.io/apiserver/pkg/apis/apiserver/validation/validation.go: ValidateAuthorizationConfiguration
version: 1
topic: authorization
type: io.k8s.config.apiserver.*.AuthorizationConfiguration
sample:
  apiVersion: apiserver.config.k8s.io/v1beta1
  kind: AuthorizationConfiguration
  authorizers:
    - type: Webhook
      name: a
      webhook:
        timeout: 3s
        subjectAccessReviewVersion: v1
        failurePolicy: Deny
        # The file must exist, and `cargo xtask configs` puts one here.
        connectionInfo: {type: KubeConfigFile, kubeConfigFile: /proc/self/cwd/kubeconfig}
fields:
  authorizers: {required: true, unique: [name]}
---
type: io.k8s.config.apiserver.*.AuthorizerConfiguration
fields:
  type: {required: true, enum: [Node, RBAC, Webhook, ABAC, AlwaysAllow, AlwaysDeny], accept: [Webhook]}
  name: {required: true, format: dns-subdomain}
rules:
  - id: authorization/webhook
    rule: (self.type == 'Webhook') == has(self.webhook)
    field: webhook
    message: must be set when type is Webhook, and only then
    accept: [{type: RBAC, name: rbac, webhook: null}]
    reject: [{type: RBAC, name: rbac}, {webhook: null}]
  - id: authorization/fixed-name
    rule: (self.type != 'RBAC' || self.name == 'rbac') && (self.type != 'Node' || self.name == 'node')
    field: name
    message: must be rbac for the type RBAC, and node for the type Node
    accept: [{type: Node, name: node, webhook: null}]
    reject: [{type: RBAC, webhook: null}]
---
type: io.k8s.config.apiserver.*.WebhookConfiguration
fields:
  timeout: {required: true, format: positive-duration}
  authorizedTTL: {format: unsigned-duration}
  unauthorizedTTL: {format: unsigned-duration}
  subjectAccessReviewVersion: {required: true, enum: [v1, v1beta1]}
  matchConditionSubjectAccessReviewVersion: {enum: [v1]}
  failurePolicy: {required: true, enum: [NoOpinion, Deny]}
  connectionInfo: {required: true}
  connectionInfo.type: {required: true, enum: [KubeConfigFile, InClusterConfig], accept: [KubeConfigFile]}
  connectionInfo.kubeConfigFile: {format: absolute-host-path}
  matchConditions: {maxItems: 64, unique: true}
  matchConditions[].expression: {required: true}
rules:
  - id: authorization/webhook-timeout
    rule: "!has(self.timeout) || duration(self.timeout) <= duration('30s')"
    field: timeout
    message: at most 30s
    inexpressible: adds up the parts of a duration
    accept: [{timeout: 30s}]
    reject: [{timeout: 31s}]
  - id: authorization/match-version
    rule: "!has(self.matchConditions) || has(self.matchConditionSubjectAccessReviewVersion)"
    field: matchConditionSubjectAccessReviewVersion
    message: needed, as v1, when matchConditions is set
    accept: [{matchConditions: [{expression: "true"}], matchConditionSubjectAccessReviewVersion: v1}]
    reject: [{matchConditions: [{expression: "true"}]}]
---
type: io.k8s.config.apiserver.*.WebhookConnectionInfo
rules:
  - id: authorization/kubeconfig
    rule: (self.type == 'KubeConfigFile') == has(self.kubeConfigFile)
    field: kubeConfigFile
    message: must be set when type is KubeConfigFile, and only then
    accept: [{type: InClusterConfig, kubeConfigFile: null}]
    reject: [{type: InClusterConfig}, {kubeConfigFile: null}]
