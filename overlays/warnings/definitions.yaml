# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition/strategy.go:
#   getUnrecognizedFormatsInCRD, getNonScalarListTypeSetWarnings
# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/validation/formats.go: GetUnrecognizedFormats
# Parts of a CRD's schema that the server takes and then cannot use.
version: 1
topic: warning
formats:
  # The server ignores the dashes in a format's name, so this is tried on names without any.
  known-string-format:
    pattern: ^(bsonobjectid|byte|cidr|creditcard|date|datetime|duration|email|hexcolor|hostname|ipv[46]|isbn(1[03])?|mac|password|rgbcolor|ssn|uri|uuid[345]?)$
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
  # A server knows the formats of the release before its own, so the k8s- ones of 1.34 count from 1.35.
  - id: warning/unknown-format
    severity: warning
    rule: "!has(self.format) || self.type != 'string' || self.format.replace('-', '').is('known-string-format')"
    field: format
    message: a format that the server knows, such as date-time, uri or uuid, since it ignores any other
    since: "1.34"
    until: "1.34"
    accept: [{format: date-time}, {format: ipv4}, {type: integer, format: uint8}]
    reject: [{format: url}, {format: int32}, {format: k8s-short-name}]
  - id: warning/unknown-format
    severity: warning
    rule: >-
      !has(self.format) || self.type != 'string' || self.format.replace('-', '').is('known-string-format') ||
      self.format.replace('-', '') in ['k8sshortname', 'k8slongname']
    field: format
    message: a format that the server knows, such as date-time, uri or uuid, since it ignores any other
    since: "1.35"
    until: "1.35"
    accept: [{format: date-time}, {format: k8s-short-name}, {type: integer, format: uint8}]
    reject: [{format: url}]
  - id: warning/unknown-format
    severity: warning
    rule: >-
      !has(self.format) || (self.type in ['', 'string']
        ? self.format.replace('-', '').is('known-string-format') || self.format.replace('-', '') in ['k8sshortname', 'k8slongname']
        : self.type == 'integer' && self.format in ['int32', 'int64'] || self.type == 'number' && self.format in ['float', 'double'])
    field: format
    message: a format that the server knows for this type, such as date-time, int32 or double, since it ignores any other
    since: "1.36"
    accept: [{format: k8s-long-name}, {type: integer, format: int64}, {type: number, format: double}]
    reject: [{format: url}, {type: integer, format: uint8}, {type: number, format: int32}, {type: boolean, format: byte}]
  - id: warning/set-of-composites
    severity: warning
    rule: self.x__dash__kubernetes__dash__list__dash__type != 'set' || !(self.items.type in ['object', 'array'])
    field: x-kubernetes-list-type
    message: map or atomic where the items are objects or lists, since server-side apply and CEL cannot treat those as a set
    since: "1.37"
    with: {type: array, x-kubernetes-list-type: set}
    accept: [{items: {type: string}}]
    reject: [{items: {type: object, x-kubernetes-map-type: atomic}}]
