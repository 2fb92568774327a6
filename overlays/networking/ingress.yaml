# Upstream: pkg/apis/networking/validation/validation.go: ValidateIngressCreate, ValidateIngressSpec
version: 1
topic: ingress
formats:
  wildcard-host:
    pattern: ^(\*\.)?(?&dns-subdomain)$
    maxLength: 253
    message: a lower-case DNS name without scheme, port or final dot, which may start with *.
    accept: [a, a.example, "*.example"]
    reject: [A.example, "*", "a.*.example", "*a.example", a.example., "a.example:80", ""]
---
type: networking.v1.IngressSpec
sample:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web}
  spec:
    rules:
      - http:
          paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]
fields:
  ingressClassName: {format: dns-subdomain}
  tls[].hosts[]: {format: wildcard-host}
  tls[].secretName: {format: dns-subdomain, onUpdate: ratchet}
  rules[].host:
    - {format: wildcard-host}
    - notPattern: ^(0*(1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])\.){3}0*(1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])$
      id: ingress/host-not-ip
      message: a DNS name, not an IP address
      accept: [192.0.2.256]
      reject: [192.0.2.1]
  rules[].http.paths: {required: true}
rules:
  - id: ingress/rules-or-default-backend
    atLeastOneOf: [rules, defaultBackend]
    accept: [{rules: [{}]}, {rules: null, defaultBackend: {service: {name: web, port: {name: http}}}}]
    reject: [{rules: []}]
---
type: networking.v1.HTTPIngressPath
fields:
  pathType:
    required: true
    enum:
      Exact: the whole path must match
      Prefix: leading path segments must match
      ImplementationSpecific: the controller decides
  path: {pattern: ^/, message: a path that starts with /, accept: [/a], reject: [a, "*"]}
rules:
  - id: ingress/path-required
    rule: "!(self.pathType in ['Exact', 'Prefix']) || has(self.path)"
    field: path
    message: needed when pathType is Exact or Prefix
    accept: [{pathType: ImplementationSpecific, path: null}]
    reject: [{path: ""}, {pathType: Exact, path: null}]
  - id: ingress/path-normalized
    rule: "!(self.pathType in ['Exact', 'Prefix']) || !self.path.matches('//|/[.][.]?(/|$)|%2[Ff]')"
    field: path
    message: a path without //, %2F, or . or .. as a segment, when pathType is Exact or Prefix
    accept: [{path: /a/.b/}, {pathType: ImplementationSpecific, path: /a//b}]
    reject: [{path: /a//b}, {path: /a/./b}, {path: /a/..}, {path: /a%2fb}]
---
type: networking.v1.IngressBackend
rules:
  - id: ingress/service-or-resource
    exactlyOneOf: [service, resource]
    accept: [{service: null, resource: {kind: Bucket, name: assets}}]
    reject: [{service: null}, {resource: {kind: Bucket, name: assets}}]
---
type: networking.v1.IngressBackend
path: resource
given: {spec: {rules: null, defaultBackend: {resource: {kind: Bucket, name: assets}}}}
fields:
  apiGroup: {format: dns-subdomain}
  kind: {required: true, format: path-segment}
  name: {required: true, format: path-segment}
---
type: networking.v1.IngressServiceBackend
fields:
  name:
    - {required: true, format: dns-label, accept: [a, a-0]}
    - notPattern: ^[0-9]
      id: ingress/service-name-starts-with-letter
      message: a name that starts with a letter
      onUpdate: ratchet
      gateOff: RelaxedServiceNameValidation
      accept: [a0]
      reject: [0a]
---
type: networking.v1.ServiceBackendPort
fields:
  name: {format: port-name, with: {number: null}, accept: [http, 8-a]}
  number: {format: port-number, accept: [1, 65535]}
rules:
  - id: ingress/port-name-or-number
    exactlyOneOf: [name, number]
    accept: [{name: http, number: 0}, {name: ""}]
    reject: [{name: http}, {number: 0}]
---
kind: networking.k8s.io/v1/Ingress
with: {metadata: {annotations: {kubernetes.io/ingress.class: public}}}
rules:
  - id: ingress/class-annotation-agrees
    rule: >-
      !('kubernetes.io/ingress.class' in self.metadata.annotations) || !has(self.spec.ingressClassName)
      || self.metadata.annotations['kubernetes.io/ingress.class'] == self.spec.ingressClassName
    field: spec
    message: given the same ingressClassName as the kubernetes.io/ingress.class annotation
    inexpressible: compares two values
    spotChecks: 6
    onUpdate: skip
    since: "1.29"
    accept: [{spec: {ingressClassName: public}}]
    reject: [{spec: {ingressClassName: private}}]
  - id: ingress/class-annotation-or-name
    rule: "!('kubernetes.io/ingress.class' in self.metadata.annotations) || !has(self.spec.ingressClassName)"
    field: spec
    message: without ingressClassName while the kubernetes.io/ingress.class annotation is set
    onUpdate: skip
    until: "1.25"
    accept: [{spec: {ingressClassName: null}}]
    reject: [{spec: {ingressClassName: public}}]
