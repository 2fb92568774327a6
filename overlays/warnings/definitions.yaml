# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition/strategy.go:
#   getUnrecognizedFormatsInCRD, getNonScalarListTypeSetWarnings
# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/validation/formats.go: GetUnrecognizedFormats
# Parts of a CRD's schema that the server takes and then cannot use.
version: 1
topic: warning
formats:
  # The server ignores the dashes in a format's name, so this is tried on names without any.
  known-string-format:
    pattern: ^(bsonobjectid|byte|cidr|creditcard|date|datetime|duration|email|hexcolor|hostname|ipv[46]|isbn(1[03])?|k8s(long|short)name|mac|password|rgbcolor|ssn|uri|uuid[345]?)$
    message: a format that the server checks
    accept: [datetime, uuid4]
    reject: [url]
---
type: apiextensions.v1.JSONSchemaProps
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
        storage: true
        schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string}}}}
at: spec.versions[].schema.openAPIV3Schema.properties[]
rules:
  - id: warning/unknown-format
    severity: warning
    rule: "!has(self.format) || self.type != 'string' || self.format.replace('-', '').is('known-string-format')"
    field: format
    message: a format that the server knows, such as date-time, uri or uuid, since it ignores any other
    since: "1.34"
    accept: [{format: date-time}, {format: ipv4}, {format: k8s-short-name}, {type: integer, format: uint8}]
    reject: [{format: url}, {format: int32}]
  # A server counts as known only the formats of the release before its own.
  - id: warning/format-too-new
    severity: warning
    rule: "!has(self.format) || self.type != 'string' || !(self.format.replace('-', '') in ['k8sshortname', 'k8slongname'])"
    field: format
    message: replaced by a pattern, since the server calls it unknown until Kubernetes 1.35
    since: "1.34"
    until: "1.34"
    accept: [{format: hostname}]
    reject: [{format: k8s-short-name}, {format: k8s-long-name}]
  - id: warning/format-for-type
    severity: warning
    rule: >-
      !has(self.format) || self.type == 'string' ||
      !has(self.type) && self.format.replace('-', '').is('known-string-format') ||
      self.type == 'integer' && self.format in ['int32', 'int64'] || self.type == 'number' && self.format in ['float', 'double']
    field: format
    message: int32 or int64 for an integer, float or double for a number, or unset, since the server ignores any other
    since: "1.36"
    accept: [{type: integer, format: int64}, {type: number, format: double}]
    reject: [{type: integer, format: uint8}, {type: number, format: int32}, {type: boolean, format: byte}]
  - id: warning/set-of-composites
    severity: warning
    rule: self.x__dash__kubernetes__dash__list__dash__type != 'set' || !(self.items.type in ['object', 'array'])
    field: x-kubernetes-list-type
    message: map or atomic where the items are objects or lists, since server-side apply and CEL cannot treat those as a set
    since: "1.37"
    with: {type: array, x-kubernetes-list-type: set}
    accept: [{items: {type: string}}]
    reject: [{items: {type: object, x-kubernetes-map-type: atomic}}]
