# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go:
#   ValidateCustomResourceDefinition, validateCustomResourceDefinitionSpec, validateCustomResourceDefinitionVersion
version: 1
topic: crd
kind: apiextensions.k8s.io/v1/CustomResourceDefinition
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
        served: true
        storage: true
        schema: {openAPIV3Schema: {type: object, properties: {color: {type: string}}}}
fields:
  metadata.name:
    id: crd/name-shape
    required: true
    pattern: ^[a-z][^.]*\..*\.
    message: the plural and the group joined by a dot, as in widgets.example.com
    partOf: crd/name
    accept: [widgets.example.com]
    reject: [widgets, example.com]
rules:
  - id: crd/name
    rule: >-
      self.metadata.name == self.spec.names.plural + '.' + self.spec.group
      && (!has(self.metadata.generateName) || self.metadata.generateName == self.metadata.name)
    field: metadata.name
    message: spec.names.plural and spec.group joined by a dot
    inexpressible: joins two values and compares them with a third
    accept: [{metadata: {name: gadgets.example.com}, spec: {names: {plural: gadgets}}}]
    reject: [{metadata: {name: widget.example.com}}, {metadata: {generateName: widgets-}}]
  - id: crd/api-approval
    rule: >-
      !self.spec.group.matches('(^|[.])(k8s|kubernetes)[.]io$')
      || self.metadata.annotations['api-approved.kubernetes.io'].matches('^unapproved|^[A-Za-z][-+.A-Za-z0-9]*://[^/?]')
    field: spec.group
    message: outside k8s.io and kubernetes.io, unless the annotation api-approved.kubernetes.io is a URL or starts with unapproved
    inexpressible: parses a URL; only its scheme and the start of its host are checked
    onUpdate: ratchet
    with: {metadata: {name: widgets.a.k8s.io}, spec: {group: a.k8s.io}}
    accept:
      - {metadata: {annotations: {api-approved.kubernetes.io: "https://example.com/1"}}}
      - {metadata: {annotations: {api-approved.kubernetes.io: "unapproved, a trial"}}}
      - {metadata: {name: widgets.x-k8s.io}, spec: {group: x-k8s.io}}
    reject: [{}, {metadata: {annotations: {api-approved.kubernetes.io: approved}}}]
---
type: apiextensions.v1.CustomResourceDefinitionSpec
fields:
  group:
    required: true
    format: dns-subdomain
    pattern: \.
    message: a lower-case domain name with a dot, as in example.com
    accept: [example.com]
  scope:
    required: true
    enum: {Namespaced: objects live in a namespace, Cluster: objects have no namespace}
  preserveUnknownFields:
    deprecated: set x-kubernetes-preserve-unknown-fields in the schema
  versions: {required: true, unique: [name]}
rules:
  - id: crd/preserve-unknown-fields
    rule: "!self.preserveUnknownFields"
    field: preserveUnknownFields
    message: false; set x-kubernetes-preserve-unknown-fields in the schema instead
    onUpdate: ratchet
    accept: [{preserveUnknownFields: false}]
    reject: [{preserveUnknownFields: true}]
  - id: crd/one-storage-version
    rule: "!has(self.versions) || self.versions.exists_one(v, v.storage)"
    field: versions
    message: a list in which exactly one version has storage set to true
    inexpressible: counts list items; caught when the first storage version is among the first 16
    accept:
      - versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}}, {name: v2, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    reject:
      - versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}}]
      - versions:
          - {name: v1, storage: true, schema: {openAPIV3Schema: {type: object}}}
          - {name: v2, storage: true, schema: {openAPIV3Schema: {type: object}}}
---
type: apiextensions.v1.CustomResourceDefinitionNames
fields:
  plural: {required: true, format: dns-1035-label, accept: [widgets]}
  singular: {format: dns-1035-label}
  kind: {required: true, format: kind-name, with: {listKind: Widgets}}
  listKind: {format: kind-name, with: {kind: Gadget}}
  shortNames[]: {format: dns-1035-label}
  categories[]: {format: dns-1035-label}
rules:
  - id: crd/default-list-kind
    rule: has(self.listKind) || size(self.kind) <= 59
    field: kind
    message: at most 59 characters unless listKind is set
    accept: [{kind: Aaaaaaaaaabbbbbbbbbbccccccccccddddddddddeeeeeeeeeefffffffff}]
    reject: [{kind: Aaaaaaaaaabbbbbbbbbbccccccccccddddddddddeeeeeeeeeeffffffffff}]
  - id: crd/list-kind-differs
    rule: "!has(self.listKind) || self.listKind != self.kind"
    field: listKind
    message: different from kind
    inexpressible: compares two values
    accept: [{listKind: WidgetList}]
    reject: [{listKind: Widget}]
---
type: apiextensions.v1.CustomResourceDefinitionVersion
fields:
  name: {required: true, format: dns-1035-label}
  schema: {required: true, onUpdate: ratchet}
  schema.openAPIV3Schema: {required: true, onUpdate: ratchet}
  deprecationWarning:
    minLength: 1
    maxLength: 256
    format: printable
    inexpressible: counts characters where the server counts bytes
    with: {deprecated: true}
  selectableFields:
    - {dropped: true, gateOff: CustomResourceFieldSelectors}
    - maxItems: 8
      onUpdate: ratchet
      unique: [jsonPath]
      gateOn: CustomResourceFieldSelectors
      accept: [[{jsonPath: .color}]]
      reject: [[{jsonPath: .color}, {jsonPath: .color}]]
rules:
  - id: crd/warning-needs-deprecated
    rule: self.deprecated || !has(self.deprecationWarning)
    field: deprecationWarning
    message: unset unless deprecated is true
    accept: [{deprecated: true, deprecationWarning: use v2}]
    reject: [{deprecationWarning: use v2}]
  - id: crd/selectable-field-exists
    rule: self.selectableFields.all(f, typeAt(self.schema.openAPIV3Schema, f.jsonPath) in ['string', 'integer', 'boolean'])
    field: selectableFields
    message: paths of string, integer or boolean fields of the schema
    inexpressible: looks a path up in the schema
    gateOn: CustomResourceFieldSelectors
    accept: [{selectableFields: [{jsonPath: .color}]}]
    reject: [{selectableFields: [{jsonPath: .size}]}]
  - id: crd/root-with-status
    rule: >-
      !has(self.subresources.status) || !(
      has(self.schema.openAPIV3Schema.allOf) || has(self.schema.openAPIV3Schema.anyOf)
      || has(self.schema.openAPIV3Schema.oneOf) || has(self.schema.openAPIV3Schema.not)
      || has(self.schema.openAPIV3Schema.enum) || has(self.schema.openAPIV3Schema.default)
      || has(self.schema.openAPIV3Schema.minProperties) || has(self.schema.openAPIV3Schema.maxProperties)
      || has(self.schema.openAPIV3Schema.x__dash__kubernetes__dash__embedded__dash__resource)
      || has(self.schema.openAPIV3Schema.x__dash__kubernetes__dash__int__dash__or__dash__string)
      || has(self.schema.openAPIV3Schema.x__dash__kubernetes__dash__map__dash__type))
    field: schema
    message: >-
      without allOf, anyOf, oneOf, not, enum, default, minProperties, maxProperties and x-kubernetes-map-type,
      -embedded-resource and -int-or-string at its root when the status subresource is on
    inexpressible: an empty list passes, which the server counts as set here
    with: {subresources: {status: {}}}
    accept:
      - {schema: {openAPIV3Schema: {required: [color]}}}
      - {subresources: null, schema: {openAPIV3Schema: {anyOf: [{required: [color]}]}}}
    reject:
      - {schema: {openAPIV3Schema: {anyOf: [{required: [color]}]}}}
      - {schema: {openAPIV3Schema: {maxProperties: 0}}}
      - {schema: {openAPIV3Schema: {x-kubernetes-map-type: atomic}}}
---
type: apiextensions.v1.SelectableField
at: spec.versions[].selectableFields[]
with: {jsonPath: .color}
gateOn: CustomResourceFieldSelectors
fields:
  jsonPath:
    required: true
    pattern: ^\.
    notPattern: ^\.metadata(\.|$)|^(\.[-_A-Za-z0-9]+)+(\[|\.$)
    message: a path of field names outside metadata, as in .spec.color
    partOf: crd/selectable-field-exists
    accept: [.color]
    reject: [color, .metadata.name, ".color[0]"]
---
type: apiextensions.v1.CustomResourceColumnDefinition
at: spec.versions[].additionalPrinterColumns[]
with: {name: Color, type: string, jsonPath: .color}
fields:
  name: {required: true}
  type: {required: true, enum: [boolean, date, integer, number, string]}
  format: {enum: [byte, date, date-time, double, float, int32, int64, password]}
  jsonPath: {required: true, pattern: ^\., message: a path that starts with a dot, accept: [., ".a[0]"], reject: [color, $.color]}
---
type: apiextensions.v1.CustomResourceSubresourceScale
at: spec.versions[].subresources.scale
with: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
fields:
  specReplicasPath:
    required: true
    pattern: ^\.spec\.
    message: a path that starts with .spec.
    accept: [.spec.size]
    reject: [spec.size, .status.size]
  statusReplicasPath:
    required: true
    pattern: ^\.status\.
    message: a path that starts with .status.
    accept: [.status.size]
    reject: [.status, .spec.size]
  labelSelectorPath:
    pattern: ^$|^\.(spec|status)\.
    message: a path that starts with .spec. or .status.
    accept: ["", .spec.selector, .status.selector]
    reject: [.metadata.labels]
