# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go:
#   validateCustomResourceConversion
# The webhook's address is checked in admissionregistration/client-config.yaml.
version: 1
topic: crd
type: apiextensions.v1.CustomResourceConversion
sample:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgets.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Widget, plural: widgets}
    versions:
      - name: v1
        served: true
        storage: true
        schema: {openAPIV3Schema: {type: object, properties: {color: {type: string}}}}
    conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://convert.example"}}}
fields:
  strategy:
    required: true
    enum: {None: change only apiVersion, Webhook: call a webhook to convert}
    accept: [Webhook]
  webhook.conversionReviewVersions:
    unique: true
    items: {format: dns-1035-label}
    accept: [[v2, v1beta1]]
    reject: [[v1, v1], [v1, V2]]
rules:
  - id: crd/conversion-client-config
    rule: self.strategy != 'Webhook' || has(self.webhook.clientConfig)
    field: webhook.clientConfig
    message: needed when strategy is Webhook
    accept: [{strategy: None, webhook: null}]
    reject: [{webhook: null}, {webhook: {clientConfig: null}}]
  - id: crd/conversion-review-version
    rule: self.strategy != 'Webhook' || self.webhook.conversionReviewVersions.exists(v, v in ['v1', 'v1beta1'])
    field: webhook.conversionReviewVersions
    message: needed, with v1 or v1beta1 in it, when strategy is Webhook
    onUpdate: ratchet
    accept: [{webhook: {conversionReviewVersions: [v1beta1]}}]
    reject: [{webhook: {conversionReviewVersions: null}}, {webhook: {conversionReviewVersions: [v2]}}]
  - id: crd/conversion-webhook-unused
    rule: self.strategy != 'None' || !has(self.webhook.clientConfig) && !has(self.webhook.conversionReviewVersions)
    field: webhook
    message: unset unless strategy is Webhook
    with: {strategy: None}
    accept: [{webhook: {clientConfig: null, conversionReviewVersions: []}}]
    reject: [{webhook: {clientConfig: null}}, {webhook: {conversionReviewVersions: null}}]
