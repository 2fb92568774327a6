# Upstream: pkg/apis/core/validation/validation.go: validateNodeDeclaredFeatures
# A node keeps its status on create, and with it the features that it declares.
version: 1
topic: node
kind: Node
path: status
gateOn: NodeDeclaredFeatures
sample: {apiVersion: v1, kind: Node, metadata: {name: worker}, status: {declaredFeatures: [Resize]}}
fields:
  declaredFeatures: {unique: true}
  declaredFeatures[]:
    pattern: ^[A-Z][A-Za-z0-9]*(/[A-Za-z][A-Za-z0-9]*)*$
    maxLength: 253
    message: at most 253 letters and digits that start with a capital, with / before each further part, as in Resize/inPlace
    accept: [Resize, Resize/inPlace2]
    reject: [resize, Resize/, Resize/2, In-Place, ""]
rules:
  - id: node/declared-features-sorted
    rule: self.declaredFeatures.isSorted()
    field: declaredFeatures
    message: in alphabetical order
    inexpressible: compares list items
    accept: [{declaredFeatures: [Resize, Swap]}]
    reject: [{declaredFeatures: [Swap, Resize]}]
