# Upstream: pkg/apis/networking/validation/validation.go: validateIngressClassSpec
version: 1
topic: ingress-class
type: networking.v1.IngressClassSpec
sample:
  apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: public}
  spec: {controller: example.com/ingress, parameters: {kind: Settings, name: public}}
fields:
  controller:
    - {required: true, format: controller-name}
    - {maxLength: 250, id: ingress-class/controller-length, accept: [a/b]}
---
type: networking.v1.IngressClassParametersReference
fields:
  apiGroup: {format: dns-subdomain}
  kind: {required: true, format: path-segment}
  name: {required: true, format: path-segment}
  namespace: {format: dns-label, with: {scope: Namespace}, accept: [a, 0a]}
  scope:
    default: Cluster
    enum: {Cluster: the parameters are cluster-wide, Namespace: the parameters live in a namespace}
    accept: [Cluster, null]
rules:
  - id: ingress-class/namespace-required
    rule: self.scope != 'Namespace' || has(self.__namespace__)
    field: namespace
    message: needed when scope is Namespace
    accept: [{scope: Namespace, namespace: edge}]
    reject: [{scope: Namespace}]
  - id: ingress-class/namespace-forbidden
    rule: self.scope != 'Cluster' || !has(self.__namespace__)
    field: namespace
    message: unset unless scope is Namespace
    accept: [{scope: Cluster}]
    reject: [{namespace: edge}]
