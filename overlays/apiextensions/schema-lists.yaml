# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go:
#   ValidateCustomResourceDefinitionOpenAPISchema, validateMapListKeysMapSet
# x-kubernetes-list-type and its keys. In CEL, __dash__ stands for a dash in a field's name.
version: 1
topic: crd-schema
type: apiextensions.v1.JSONSchemaProps
except:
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
at: spec.versions[].schema.openAPIV3Schema.properties[]
with: {type: array, items: {type: object, required: [name], properties: {name: {type: string}}}}
fields:
  x-kubernetes-list-type:
    enum: {atomic: the list is replaced whole, set: no item twice, map: items are told apart by their keys}
    accept: [atomic]
  x-kubernetes-list-map-keys: {unique: true, with: {x-kubernetes-list-type: map}, accept: [[name]], reject: [[name, name]]}
rules:
  - id: crd-schema/list-type-needs-array
    rule: "!has(self.x__dash__kubernetes__dash__list__dash__type) || self.type == 'array'"
    field: x-kubernetes-list-type
    message: unset unless type is array
    accept: [{x-kubernetes-list-type: atomic}]
    reject: [{type: object, x-kubernetes-list-type: atomic}]
  - id: crd-schema/keys-need-map-list
    rule: >-
      !has(self.x__dash__kubernetes__dash__list__dash__map__dash__keys)
      || self.x__dash__kubernetes__dash__list__dash__type == 'map'
    field: x-kubernetes-list-map-keys
    message: unset unless x-kubernetes-list-type is map
    accept: [{x-kubernetes-list-map-keys: []}]
    reject: [{x-kubernetes-list-map-keys: [name]}, {x-kubernetes-list-type: atomic, x-kubernetes-list-map-keys: [name]}]
  - id: crd-schema/map-list-needs-keys
    rule: >-
      self.x__dash__kubernetes__dash__list__dash__type != 'map'
      || has(self.x__dash__kubernetes__dash__list__dash__map__dash__keys)
    field: x-kubernetes-list-map-keys
    message: needed when x-kubernetes-list-type is map
    with: {x-kubernetes-list-type: map}
    accept: [{x-kubernetes-list-map-keys: [name]}]
    reject: [{}, {x-kubernetes-list-map-keys: []}]
  - id: crd-schema/map-list-items
    rule: >-
      self.x__dash__kubernetes__dash__list__dash__type != 'map' || !has(self.items) || self.items.type == 'object'
      && self.items.properties.exists(k, !(self.items.properties[k].type in ['array', 'object'])
      && !self.items.properties[k].nullable && (has(self.items.required) || has(self.items.properties[k].default)))
    field: items
    message: an object whose keys are scalar properties, each required or with a default, when x-kubernetes-list-type is map
    partOf: crd-schema/map-list-keys
    with: {x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]}
    accept: [{items: {required: null, properties: {name: {default: ""}}}}]
    reject:
      - {items: {type: string}}
      - {items: {properties: null}}
      - {items: {required: null}}
      - {items: {properties: {name: {type: object}}}}
      - {items: {properties: {name: {nullable: true}}}}
  - id: crd-schema/map-list-keys
    rule: >-
      self.x__dash__kubernetes__dash__list__dash__map__dash__keys.all(k, k in self.items.properties
      && !(self.items.properties[k].type in ['array', 'object']) && !self.items.properties[k].nullable
      && (k in self.items.required || has(self.items.properties[k].default)))
    field: x-kubernetes-list-map-keys
    message: names of scalar item properties that are not nullable, and are required or have a default
    inexpressible: looks each key up among the item's properties
    onUpdate: ratchet
    with: {x-kubernetes-list-type: map}
    accept: [{x-kubernetes-list-map-keys: [name]}]
    reject: [{x-kubernetes-list-map-keys: [port]}]
  - id: crd-schema/list-items-not-nullable
    rule: "!(self.x__dash__kubernetes__dash__list__dash__type in ['set', 'map']) || !self.items.nullable"
    field: items.nullable
    message: false when x-kubernetes-list-type is set or map
    onUpdate: ratchet
    with: {items: {type: string, nullable: true}}
    accept: [{x-kubernetes-list-type: atomic}]
    reject: [{x-kubernetes-list-type: set}]
  - id: crd-schema/set-items-atomic
    rule: >-
      self.x__dash__kubernetes__dash__list__dash__type != 'set'
      || (self.items.type != 'object' || self.items.x__dash__kubernetes__dash__map__dash__type == 'atomic')
      && !(self.items.x__dash__kubernetes__dash__list__dash__type in ['set', 'map'])
    field: items
    message: a scalar, an atomic list, or an object with x-kubernetes-map-type atomic, when x-kubernetes-list-type is set
    onUpdate: ratchet
    with: {x-kubernetes-list-type: set}
    accept: [{items: {x-kubernetes-map-type: atomic}}, {items: {type: array, items: {type: string}}}]
    reject: [{}, {items: {type: array, x-kubernetes-list-type: set, items: {type: string}}}]
