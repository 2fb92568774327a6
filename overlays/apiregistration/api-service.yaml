# Upstream: staging/src/k8s.io/kube-aggregator/pkg/apis/apiregistration/validation/validation.go: ValidateAPIService
version: 1
topic: api-service
formats:
  version-and-group:
    pattern: ^v1\.$|^[a-z]([-a-z0-9]*[a-z0-9])?(\.(?&dns-label))+$
    message: the version, a dot and the group, as in v1.example.com
    accept: [v1.example.com]
    reject: [example, V1.example.com]
---
kind: apiregistration.k8s.io/v1/APIService
sample:
  apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.example.com}
  spec:
    group: example.com
    version: v1
    groupPriorityMinimum: 100
    versionPriority: 10
    service: {namespace: shop, name: api}
fields:
  metadata.name: {required: true, format: version-and-group, partOf: api-service/name}
  metadata.generateName: {format: version-and-group, partOf: api-service/name}
rules:
  - id: api-service/name
    rule: >-
      self.metadata.name == self.spec.version + '.' + self.spec.group &&
      (!has(self.metadata.generateName) || self.metadata.generateName == self.metadata.name)
    field: metadata
    message: named spec.version, a dot and spec.group
    inexpressible: compares the name with two other fields
    accept: [{metadata: {name: v2.example.com}, spec: {version: v2}}]
    reject: [{spec: {version: v2}}, {metadata: {generateName: v1.example.org}}]
  - id: api-service/group-required
    rule: has(self.spec.group) || self.spec.version == 'v1' && self.metadata.name == 'v1.'
    field: spec
    message: needed with a group, except in the APIService named v1.
    accept: [{metadata: {name: v1.}, spec: {group: null}}]
    reject: [{spec: {group: null}}, {metadata: {name: v2.}, spec: {group: "", version: v2}}]
---
type: apiregistration.v1.APIServiceSpec
fields:
  group: {format: dns-subdomain, accept: [example.com]}
  version: {required: true, format: dns-1035-label, accept: [v1]}
  groupPriorityMinimum: {required: true, minimum: 1, maximum: 20000}
  versionPriority: {required: true, minimum: 1, maximum: 1000}
rules:
  # Base64 that holds only line breaks is an empty bundle.
  - id: api-service/ca-bundle
    rule: has(self.service) && !self.insecureSkipTLSVerify || !self.caBundle.matches('[A-Za-z0-9+/]')
    field: caBundle
    message: unset without a service, and with insecureSkipTLSVerify
    accept: [{caBundle: YQ==}, {caBundle: "", insecureSkipTLSVerify: true}, {caBundle: "\n", service: null}]
    reject: [{caBundle: YQ==, insecureSkipTLSVerify: true}, {caBundle: YQ==, service: null}]
  - id: api-service/insecure-needs-service
    rule: has(self.service) || !self.insecureSkipTLSVerify
    field: insecureSkipTLSVerify
    message: false without a service
    accept: [{insecureSkipTLSVerify: true}, {insecureSkipTLSVerify: false, service: null}]
    reject: [{insecureSkipTLSVerify: true, service: null}]
---
type: apiregistration.v1.APIServiceSpec
path: service
fields:
  namespace: {required: true, id: api-service/service-namespace}
  name: {required: true, id: api-service/service-name}
  port: {default: 443, format: port-number, id: api-service/service-port}
