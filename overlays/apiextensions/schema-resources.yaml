# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/schema/validation.go:
#   validateStructuralInvariants, validateStructuralMetadataInvariants
# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go:
#   validateCustomResourceDefinitionValidation
# The root of a CRD's schema, and embedded resources. In CEL, __dash__ stands for a dash in a field's name.
version: 1
topic: crd-root
type: apiextensions.v1.CustomResourceValidation
path: openAPIV3Schema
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
fields:
  type: {id: crd-root/type, enum: [object], reject: [string]}
  nullable: {id: crd-root/nullable, forbidden: true}
  default:
    id: crd-root/default
    partOf: crd-schema/default-valid
    patch: {required: [apiVersion, kind]}
    accept: [{apiVersion: example.com/v1, kind: Widget}]
    reject: [{}]
rules:
  - id: crd-root/additional-properties
    rule: "!has(self.additionalProperties)"
    message: a schema without additionalProperties at its root
    with: {properties: null}
    accept: [{x-kubernetes-preserve-unknown-fields: true}]
    reject: [{additionalProperties: true}, {additionalProperties: {type: string}}]
  - id: crd-root/standard-field-types
    rule: >-
      (!('apiVersion' in self.properties) || self.properties['apiVersion'].type == 'string')
      && (!('kind' in self.properties) || self.properties['kind'].type == 'string')
      && (!('metadata' in self.properties) || self.properties['metadata'].type == 'object')
    field: properties
    message: a map in which apiVersion and kind have type string, and metadata has type object
    accept: [{properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}}}]
    reject: [{properties: {apiVersion: {type: integer}}}, {properties: {kind: {type: object}}}, {properties: {metadata: {type: string}}}]
  - id: crd-root/standard-field-defaults
    rule: >-
      !has(self.properties['apiVersion'].default) && !has(self.properties['kind'].default)
      && !has(self.properties['metadata'].default)
      && self.properties['metadata'].properties.all(k, !has(self.properties['metadata'].properties[k].default))
    field: properties
    message: without defaults for apiVersion, kind and metadata
    accept: [{properties: {spec: {default: {}}}}]
    reject:
      - {properties: {kind: {type: string, default: Widget}}}
      - {properties: {metadata: {type: object, properties: {name: {type: string, default: a}}}}}
  - id: crd-root/metadata
    rule: >-
      self.properties.all(k, k != 'metadata'
      || self.properties[k].properties.all(name, name in ['name', 'generateName']) && !(
      has(self.properties[k].description) || has(self.properties[k].title) || has(self.properties[k].nullable)
      || has(self.properties[k].required) || has(self.properties[k].additionalProperties)
      || has(self.properties[k].items) || has(self.properties[k].enum)
      || has(self.properties[k].format) || has(self.properties[k].pattern)
      || has(self.properties[k].minimum) || has(self.properties[k].maximum) || has(self.properties[k].multipleOf)
      || has(self.properties[k].exclusiveMinimum) || has(self.properties[k].exclusiveMaximum)
      || has(self.properties[k].minLength) || has(self.properties[k].maxLength)
      || has(self.properties[k].minItems) || has(self.properties[k].maxItems)
      || has(self.properties[k].minProperties) || has(self.properties[k].maxProperties)
      || has(self.properties[k].allOf) || has(self.properties[k].anyOf)
      || has(self.properties[k].oneOf) || has(self.properties[k].not)
      || has(self.properties[k].x__dash__kubernetes__dash__preserve__dash__unknown__dash__fields)
      || has(self.properties[k].x__dash__kubernetes__dash__embedded__dash__resource)
      || has(self.properties[k].x__dash__kubernetes__dash__int__dash__or__dash__string)
      || has(self.properties[k].x__dash__kubernetes__dash__map__dash__type)
      || has(self.properties[k].x__dash__kubernetes__dash__validations)))
    field: properties
    message: a map in which metadata has only a type and the properties name and generateName
    inexpressible: an empty list passes, which the server counts as set here
    onUpdate: ratchet
    with: {properties: {metadata: {type: object}}}
    accept: [{properties: {metadata: {properties: {name: {type: string, maxLength: 20}, generateName: {type: string}}}}}]
    reject:
      - {properties: {metadata: {properties: {labels: {type: object}}}}}
      - {properties: {metadata: {description: the metadata}}}
      - {properties: {metadata: {required: [name]}}}
      - {properties: {metadata: {x-kubernetes-preserve-unknown-fields: true}}}
  - id: crd-root/junctor-fields-declared
    rule: declaresFieldsOfJunctors(self)
    message: a schema that declares every field that its allOf, anyOf, oneOf and not mention
    inexpressible: looks names up in another part of the schema
    onUpdate: ratchet
    accept: [{anyOf: [{properties: {spec: {minProperties: 1}}}]}]
    reject: [{anyOf: [{properties: {status: {minProperties: 1}}}]}]
  - id: crd-root/junctor-needs-declarations
    rule: >-
      has(self.properties) || self.allOf.all(s, !has(s.properties)) && self.anyOf.all(s, !has(s.properties))
      && self.oneOf.all(s, !has(s.properties)) && !has(self.not.properties)
    field: properties
    message: needed for the fields that allOf, anyOf, oneOf and not mention
    partOf: crd-root/junctor-fields-declared
    onUpdate: ratchet
    with: {properties: null}
    accept: [{anyOf: [{required: [spec]}]}]
    reject: [{anyOf: [{properties: {spec: {}}}]}, {not: {properties: {spec: {}}}}]
---
topic: crd-embedded
type: apiextensions.v1.JSONSchemaProps
except:
  - apiextensions.v1.JSONSchemaProps:allOf[]
  - apiextensions.v1.JSONSchemaProps:anyOf[]
  - apiextensions.v1.JSONSchemaProps:oneOf[]
  - apiextensions.v1.JSONSchemaProps:not
at: spec.versions[].schema.openAPIV3Schema.properties[]
with: {x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
rules:
  - id: crd-embedded/object
    rule: "!self.x__dash__kubernetes__dash__embedded__dash__resource || self.type == 'object' && !has(self.additionalProperties)"
    field: x-kubernetes-embedded-resource
    message: unset unless type is object and additionalProperties is unset
    accept: [{}]
    reject: [{type: null}, {type: string}, {additionalProperties: true}]
  - id: crd-embedded/fields
    rule: >-
      !self.x__dash__kubernetes__dash__embedded__dash__resource || has(self.properties)
      || self.x__dash__kubernetes__dash__preserve__dash__unknown__dash__fields
    field: properties
    message: needed in an embedded resource unless x-kubernetes-preserve-unknown-fields is true
    with: {x-kubernetes-preserve-unknown-fields: null}
    accept: [{properties: {spec: {type: object}}}]
    reject: [{}, {properties: {}}]
  - id: crd-embedded/standard-field-types
    rule: >-
      !self.x__dash__kubernetes__dash__embedded__dash__resource
      || (!('apiVersion' in self.properties) || self.properties['apiVersion'].type == 'string')
      && (!('kind' in self.properties) || self.properties['kind'].type == 'string')
      && (!('metadata' in self.properties) || self.properties['metadata'].type == 'object'
      && !self.properties['metadata'].x__dash__kubernetes__dash__embedded__dash__resource)
    field: properties
    message: a map in which apiVersion and kind have type string, and metadata is a plain object
    accept: [{properties: {kind: {type: string}, metadata: {type: object, properties: {labels: {type: object}}}}}]
    reject:
      - {properties: {kind: {type: integer}}}
      - {properties: {metadata: {type: string}}}
      - {properties: {metadata: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}}
