# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/schema/validation.go:
#   validateValueValidation, validateNestedValueValidation
# Inside allOf, anyOf, oneOf and not, a CRD's schema may only restrict values.
version: 1
topic: crd-junctor
type: apiextensions.v1.JSONSchemaProps
onUpdate: ratchet
within:
  - apiextensions.v1.JSONSchemaProps:allOf[]
  - apiextensions.v1.JSONSchemaProps:anyOf[]
  - apiextensions.v1.JSONSchemaProps:oneOf[]
  - apiextensions.v1.JSONSchemaProps:not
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
        schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}
at: spec.versions[].schema.openAPIV3Schema.properties[].not
fields:
  default: {id: crd-junctor/default, forbidden: true}
  description: {id: crd-junctor/description, forbidden: true}
  title: {id: crd-junctor/title, forbidden: true}
  nullable: {id: crd-junctor/nullable, forbidden: true}
  x-kubernetes-embedded-resource: {id: crd-junctor/embedded-resource, forbidden: true}
  x-kubernetes-int-or-string: {id: crd-junctor/int-or-string, forbidden: true}
  x-kubernetes-list-map-keys: {id: crd-junctor/list-map-keys, forbidden: true}
  x-kubernetes-list-type: {id: crd-junctor/list-type, forbidden: true}
  x-kubernetes-map-type: {id: crd-junctor/map-type, forbidden: true}
  x-kubernetes-preserve-unknown-fields: {id: crd-junctor/preserve-unknown-fields, forbidden: true}
  x-kubernetes-validations: {id: crd-junctor/validations, forbidden: true, gateOn: CustomResourceValidationExpressions}
rules:
  - id: crd-junctor/additional-properties
    rule: "!has(self.additionalProperties)"
    message: a schema without additionalProperties, inside allOf, anyOf, oneOf and not
    until: "1.30"
    accept: [{minProperties: 1}]
    reject: [{additionalProperties: true}, {additionalProperties: false}]
  - id: crd-junctor/additional-properties
    rule: "!has(self.additionalProperties) || self.additionalProperties == false && !has(self.properties)"
    message: a schema without additionalProperties, inside allOf, anyOf, oneOf and not
    since: "1.31"
    accept: [{additionalProperties: false}]
    reject: [{additionalProperties: true}, {additionalProperties: {}}, {additionalProperties: false, properties: {a: {}}}]
  - id: crd-junctor/metadata
    rule: "!('metadata' in self.properties)"
    field: properties
    message: without metadata inside allOf, anyOf, oneOf and not
    accept: [{properties: {a: {}}}]
    reject: [{properties: {metadata: {}}}]
  - id: crd-junctor/property-type
    rule: self.properties.all(k, !has(self.properties[k].type))
    field: properties
    message: without type inside allOf, anyOf, oneOf and not
    accept: [{properties: {a: {minLength: 1}}}]
    reject: [{properties: {a: {type: string}}}]
  - id: crd-junctor/items-type
    rule: "!has(self.items.type)"
    field: items.type
    message: unset inside allOf, anyOf, oneOf and not
    accept: [{items: {minLength: 1}}]
    reject: [{items: {type: string}}]
---
type: apiextensions.v1.JSONSchemaProps
onUpdate: ratchet
at: spec.versions[].schema.openAPIV3Schema.properties[]
rules:
  - id: crd-junctor/type
    rule: self.allOf.all(s, !has(s.type)) && self.oneOf.all(s, !has(s.type)) && !has(self.not.type)
    message: a schema without type inside allOf, oneOf and not
    accept: [{allOf: [{required: [a]}], oneOf: [{required: [a]}], not: {required: [b]}}]
    reject: [{allOf: [{type: object}]}, {oneOf: [{type: integer}, {type: string}]}, {not: {type: string}}]
  - id: crd-junctor/any-of-type
    rule: >-
      self.anyOf.all(s, !has(s.type))
      || size(self.anyOf) == 2 && self.anyOf[0].type == 'integer' && self.anyOf[1].type == 'string'
      && self.anyOf.all(s, !(has(s.format) || has(s.pattern) || has(s.enum) || has(s.minimum) || has(s.maximum)
      || has(s.minLength) || has(s.maxLength)))
    field: anyOf
    message: "without type, or exactly [{type: integer}, {type: string}]"
    inexpressible: the pair passes at any depth, and with rare keywords such as multipleOf
    with: {type: null, x-kubernetes-int-or-string: true}
    accept: [{anyOf: [{type: integer}, {type: string}]}, {allOf: [{anyOf: [{type: integer}, {type: string}]}, {pattern: a}]}]
    reject: [{anyOf: [{type: string}, {type: integer}]}, {anyOf: [{type: integer, minimum: 0}, {type: string}]}, {anyOf: [{type: string}]}]
  - id: crd-junctor/nested-any-of-type
    rule: >-
      self.allOf.all(i, s, i == 0 || s.anyOf.all(t, !has(t.type)))
      && self.oneOf.all(s, s.anyOf.all(t, !has(t.type))) && self.not.anyOf.all(t, !has(t.type))
    message: a schema that has the anyOf of integer and string only by itself, or in the first item of allOf
    inexpressible: depends on an item's position
    with: {type: null, x-kubernetes-int-or-string: true}
    accept: [{allOf: [{anyOf: &pair [{type: integer}, {type: string}]}, {anyOf: [{pattern: a}]}]}]
    reject: [{allOf: [{}, {anyOf: *pair}]}, {oneOf: [{anyOf: *pair}]}, {not: {anyOf: *pair}}]
