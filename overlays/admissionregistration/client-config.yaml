# Upstream: staging/src/k8s.io/apiserver/pkg/util/webhook/validation.go: ValidateWebhookURL, ValidateWebhookService
# How the server reaches a webhook, for admission and for a CRD's conversion alike.
version: 1
topic: webhook
formats:
  webhook-url:
    pattern: '^[Hh][Tt][Tt][Pp][Ss]://(\[[^/?#@]*\](:[0-9]*)?|[^\x00- /?#@\\^`{|}:\[][^\x00- /?#@\\^`{|}:]*|([^\x00- /?#@\\^`{|}\[][^\x00- /?#@\\^`{|}]*)?:[0-9]*)(/([^\x00-\x1F\x7F?#%]|%[0-9A-Fa-f]{2})*)?\??#?$'
    message: an https:// URL with a host, and with no user, query or fragment
    inexpressible: parses a URL; a malformed host such as a%zz or [zz] passes
    accept: ["https://a.example", "HTTPS://a:8443/b/@c%20d", "https://[::1]:8443/", "https://a?#"]
    reject: ["http://a", a.example, "https:///a", "https://a:b", "https://a b", "https://u@a", "https://a?b", "https://a#b", "https://a/%zz", ""]
  webhook-path:
    pattern: ^(/[a-z0-9]+((-+|\.)[a-z0-9]+)*)*/?$
    rule: size(self) < 255 || !self.matches('[^/]{254}')
    message: a path that starts with /, with segments of lower-case letters, digits, dashes and dots
    accept: ["", /, /validate/v1.pod/]
    reject: [validate, //, /a//b, /Validate, /a_b]
---
type: [admissionregistration.v1.WebhookClientConfig, apiextensions.v1.WebhookClientConfig]
sample:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: policy}
  webhooks: [{name: policy.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://policy.example"}}]
fields:
  url: {id: webhook/url, format: webhook-url}
rules:
  - id: webhook/url-or-service
    exactlyOneOf: [url, service]
    accept: [{url: null, service: {name: policy, namespace: web}}]
    reject: [{url: null}, {service: {name: policy, namespace: web}}]
---
type: [admissionregistration.v1.ServiceReference, apiextensions.v1.ServiceReference]
given:
  webhooks: [{name: policy.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: policy, namespace: web}}}]
fields:
  name: {id: webhook/service-name, required: true}
  namespace: {id: webhook/service-namespace, required: true}
  path: {id: webhook/service-path, format: webhook-path}
  port: {id: webhook/service-port, default: 443, format: port-number}
