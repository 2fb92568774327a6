# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go:
#   ValidateCustomResourceDefinitionOpenAPISchema, specStandardValidatorV3.validate
# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/schema/validation.go: validateStructuralInvariants
# What holds for every node of a CRD's schema. In CEL, __dash__ stands for a dash in a field's name.
version: 1
topic: crd-schema
formats:
  # Skips plain characters, escapes and classes, and then finds one of the usual faults.
  re2-likely:
    notPattern: '^[*+?]|^([^\\\[]|\\[^Q]|\[(\^[^\]\\\[]|[^\]\\\[^]|\^?\\.)([^\]\\\[]|\\.)*\])*(\(\?(<?[=!]|>)|\\[1-9]([^0-7]|$)|\\[uZ]|\\$|\([^)]*$|\[[^\]]*$)'
    message: an RE2 expression, with closed brackets and no lookaround, backreference or \u
    accept: ["^[a-z]+$", '\(?=', "[(?=]", "[](?=]", '\Q(\E', "(?i)a", '\\1', '\123']
    reject: ["^(?!a)", "[a-z](?<=a)", '(a)\1', "(a", "[a", "*a", '\u0041']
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
        schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}
at: spec.versions[].schema.openAPIV3Schema.properties[]
fields:
  type: {enum: [array, boolean, integer, number, object, string], accept: [boolean, integer, number, object, string], reject: ["null"]}
  $ref: {forbidden: true}
  $schema: {forbidden: true}
  id: {forbidden: true}
  additionalItems: {forbidden: true, reject: [false, {}]}
  definitions: {forbidden: true}
  dependencies: {pointer: true, forbidden: true}
  patternProperties: {forbidden: true}
  default: {pointer: true}
  pattern: {format: re2-likely, partOf: crd-schema/pattern-compiles}
  items:
    id: crd-schema/items-not-a-list
    patch: {if: {type: array, minItems: 1}, then: {const: "one schema, not a list"}}
    accept: [{type: string}, []]
    reject: [[{type: string}]]
rules:
  - id: crd-schema/unique-items
    rule: "!self.uniqueItems"
    field: uniqueItems
    message: false; set x-kubernetes-list-type to set instead
    accept: [{uniqueItems: false}]
    reject: [{uniqueItems: true}]
  - id: crd-schema/preserve-unknown-fields
    rule: "!has(self.x__dash__kubernetes__dash__preserve__dash__unknown__dash__fields) || self.x__dash__kubernetes__dash__preserve__dash__unknown__dash__fields"
    field: x-kubernetes-preserve-unknown-fields
    message: true or left out
    accept: [{x-kubernetes-preserve-unknown-fields: true}]
    reject: [{x-kubernetes-preserve-unknown-fields: false}]
  - id: crd-schema/pattern-compiles
    rule: isRegex(self.pattern)
    field: pattern
    message: an RE2 expression
    inexpressible: needs a parser for regular expressions
    accept: [{pattern: "a{1,2}"}]
    reject: [{pattern: "a{2,1}"}]
---
# The nodes that give the structure: those outside allOf, anyOf, oneOf and not.
type: apiextensions.v1.JSONSchemaProps
except:
  - apiextensions.v1.JSONSchemaProps:allOf[]
  - apiextensions.v1.JSONSchemaProps:anyOf[]
  - apiextensions.v1.JSONSchemaProps:oneOf[]
  - apiextensions.v1.JSONSchemaProps:not
at: spec.versions[].schema.openAPIV3Schema.properties[]
fields:
  x-kubernetes-map-type:
    enum: {granular: each key has its own manager, atomic: the map is replaced whole}
rules:
  - id: crd-schema/type-required
    rule: >-
      has(self.type) || self.x__dash__kubernetes__dash__int__dash__or__dash__string
      || self.x__dash__kubernetes__dash__preserve__dash__unknown__dash__fields
    field: type
    message: needed unless x-kubernetes-int-or-string or x-kubernetes-preserve-unknown-fields is true
    onUpdate: ratchet
    accept: [{type: null, x-kubernetes-int-or-string: true}, {type: "", x-kubernetes-preserve-unknown-fields: true}]
    reject: [{type: null}, {type: ""}]
  - id: crd-schema/items-required
    rule: self.type != 'array' || has(self.items) && type(self.items) == map
    field: items
    message: needed, as one schema, when type is array
    onUpdate: ratchet
    accept: [{type: array, items: {type: string}}]
    reject: [{type: array}, {type: array, items: []}]
  - id: crd-schema/properties-or-map
    rule: "!has(self.properties) || !has(self.additionalProperties) || self.additionalProperties == true"
    field: additionalProperties
    message: unset when properties is set
    with: {properties: {a: {type: string}}}
    accept: [{additionalProperties: true}, {properties: null, additionalProperties: false}]
    reject: [{additionalProperties: false}, {additionalProperties: {type: string}}]
  - id: crd-schema/int-or-string-alone
    rule: >-
      !self.x__dash__kubernetes__dash__int__dash__or__dash__string
      || !self.x__dash__kubernetes__dash__preserve__dash__unknown__dash__fields
      && !self.x__dash__kubernetes__dash__embedded__dash__resource
    field: x-kubernetes-int-or-string
    message: unset with x-kubernetes-preserve-unknown-fields or x-kubernetes-embedded-resource
    onUpdate: ratchet
    with: {x-kubernetes-int-or-string: true}
    accept: [{type: null}]
    reject: [{x-kubernetes-preserve-unknown-fields: true}, {x-kubernetes-embedded-resource: true, properties: {a: {type: string}}}]
  - id: crd-schema/map-type-needs-object
    rule: "!has(self.x__dash__kubernetes__dash__map__dash__type) || self.type == 'object'"
    field: x-kubernetes-map-type
    message: unset unless type is object
    accept: [{x-kubernetes-map-type: atomic}]
    reject: [{type: string, x-kubernetes-map-type: atomic}]
---
# The server does not check defaults beneath additionalProperties.
type: apiextensions.v1.JSONSchemaProps
except:
  - apiextensions.v1.JSONSchemaProps:allOf[]
  - apiextensions.v1.JSONSchemaProps:anyOf[]
  - apiextensions.v1.JSONSchemaProps:oneOf[]
  - apiextensions.v1.JSONSchemaProps:not
  - apiextensions.v1.JSONSchemaProps:additionalProperties
at: spec.versions[].schema.openAPIV3Schema.properties[]
rules:
  # With a format, the server lets a string or a list pass for any type but a number.
  - id: crd-schema/default-type
    rule: >-
      !has(self.default) || (
      self.type == 'integer' ? type(self.default) == int
      : self.type == 'number' ? !(type(self.default) in [string, bool, list, map])
      : has(self.format) && (type(self.default) == string || type(self.default) == list)
      || (self.type != 'string' || type(self.default) == string)
      && (self.type != 'boolean' || type(self.default) == bool)
      && (self.type != 'array' || type(self.default) == list)
      && (self.type != 'object' || type(self.default) == map))
    field: default
    message: of the type that the schema gives
    partOf: crd-schema/default-valid
    accept:
      - {type: string, default: ""}
      - {type: number, default: 1}
      - {type: boolean, default: false}
      - {default: {}}
      - {additionalProperties: {type: string, default: 1}}
    reject: [{type: string, default: 0}, {type: integer, default: 1.5}, {type: boolean, default: "true"}, {default: []}]
  - id: crd-schema/default-valid
    rule: "!has(self.default) || satisfies(self.default, self)"
    field: default
    message: valid under its own schema, with no unknown fields
    inexpressible: validates one value against another
    accept: [{type: string, enum: [a], default: a}]
    reject: [{type: string, enum: [a], default: b}, {default: {a: 1}}]
