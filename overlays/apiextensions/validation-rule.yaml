# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go:
#   ValidateCustomResourceDefinitionOpenAPISchema
# An item of x-kubernetes-validations.
version: 1
topic: crd-rule
type: apiextensions.v1.ValidationRule
gateOn: CustomResourceValidationExpressions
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
at: spec.versions[].schema.openAPIV3Schema.properties[].x-kubernetes-validations[]
given:
  spec:
    versions:
      - name: v1
        storage: true
        schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}
with: {rule: self.size > 0}
fields:
  rule: {required: true, format: not-blank, accept: ["true"]}
  message: {format: single-line}
  messageExpression: {format: not-blank, accept: ["'too small'"]}
  reason:
    enum:
      FieldValueInvalid: the value is wrong
      FieldValueForbidden: the field may not be set
      FieldValueRequired: the field is missing
      FieldValueDuplicate: the value is repeated
  fieldPath:
    pattern: ^[.\[]
    notPattern: '[\n\r]|^(\.[-_A-Za-z0-9]+)+(\[[^'']|\.$)'
    message: a path of field names, as in .size or ['size']
    inexpressible: parses a path; only its start and the usual faults are checked
    accept: [.size, "['size']"]
    reject: [size, ".size[0]", .size.]
  optionalOldSelf: {dropped: true, gateOff: CRDValidationRatcheting}
rules:
  - id: crd-rule/message-for-long-rule
    rule: has(self.message) || !self.rule.matches('[!-~][^\\n\\r]*[\\n\\r][\\t-\\r ]*[!-~]')
    field: message
    message: needed when rule has more than one line
    accept: [{rule: "true &&\ntrue", message: never}, {rule: "true\n"}]
    reject: [{rule: "true &&\ntrue"}]
  - id: crd-rule/optional-old-self
    rule: "!has(self.optionalOldSelf) || self.rule.contains('oldSelf')"
    field: optionalOldSelf
    message: unset unless rule uses oldSelf
    inexpressible: needs a CEL compiler; oldSelf inside a string passes
    gateOn: CRDValidationRatcheting
    accept: [{rule: oldSelf.hasValue(), optionalOldSelf: true}]
    reject: [{optionalOldSelf: true}, {optionalOldSelf: false}]
  - id: crd-rule/parses
    rule: isCEL(self.rule, ['self', 'oldSelf']) && mayGive(self.rule, ['bool'])
    field: rule
    message: CEL over self and oldSelf that gives true or false
    inexpressible: parses CEL
    accept: [{rule: "[1].all(n, self.size > n)"}]
    reject: [{rule: self.size >}, {rule: object.size > 0}, {rule: size(self)}]
  - id: crd-rule/message-parses
    rule: "!has(self.messageExpression) || isCEL(self.messageExpression, ['self', 'oldSelf']) && mayGive(self.messageExpression, ['string'])"
    field: messageExpression
    message: CEL over self and oldSelf that gives a string
    inexpressible: parses CEL
    accept: [{messageExpression: "'too' + ' small'"}]
    reject: [{messageExpression: too small}, {messageExpression: self.size > 0}]
  - id: crd-rule/compiles
    leftToServer: checks the types in CEL, and estimates its cost
    field: rule
    message: CEL that compiles against the schema within the cost limit, with oldSelf only where items can be matched up
    accept: [{rule: self.size == oldSelf.size}]
    reject: [{rule: self.color > 0}, {rule: self.size}]
---
type: apiextensions.v1.JSONSchemaProps
at: spec.versions[].schema.openAPIV3Schema.properties[]
with: {properties: {size: {type: integer}}}
rules:
  - id: crd-rule/field-path-exists
    rule: self.x__dash__kubernetes__dash__validations.all(v, !has(v.fieldPath) || typeAt(self, v.fieldPath) != '')
    field: x-kubernetes-validations
    message: rules whose fieldPath is the path of a field of the schema
    inexpressible: looks a path up in the schema
    since: "1.29"
    accept: [{x-kubernetes-validations: [{rule: "true", fieldPath: .size}]}]
    reject: [{x-kubernetes-validations: [{rule: "true", fieldPath: .color}]}]
  - id: crd-rule/reads-declared-fields
    rule: >-
      self.x__dash__kubernetes__dash__validations.all(v, v.rule.readsDeclaredFieldsOf(self) &&
      (!has(v.messageExpression) || v.messageExpression.readsDeclaredFieldsOf(self)))
    field: x-kubernetes-validations
    message: rules that read only the fields that the schema declares
    inexpressible: parses CEL
    gateOn: CustomResourceValidationExpressions
    accept: [{x-kubernetes-validations: [{rule: "self.size > 0 || has(dyn(self).color)"}]}]
    reject:
      - {x-kubernetes-validations: [{rule: "has(self.color)"}]}
      - {x-kubernetes-validations: [{rule: "true", messageExpression: self.color}]}
---
type: apiextensions.v1.JSONSchemaProps
fields:
  x-kubernetes-validations: {dropped: true, gateOff: CustomResourceValidationExpressions}
