# Upstream: pkg/apis/scheduling/validation/validation.go: ValidatePriorityClass
version: 1
topic: priority-class
kind: scheduling.k8s.io/v1/PriorityClass
sample: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
fields:
  preemptionPolicy:
    default: PreemptLowerPriority
    enum:
      PreemptLowerPriority: may evict pods of lower priority to get a node
      Never: waits for room and evicts nothing
rules:
  - id: priority-class/value-limit
    rule: self.value <= 1000000000 || self.metadata.name.startsWith('system-')
    field: value
    message: at most 1000000000
    accept: [{value: 1000000000}, {value: -1}, {value: null}]
    reject: [{value: 1000000001}]
  - id: priority-class/system-names
    rule: >-
      !self.metadata.name.startsWith('system-') || !self.globalDefault && (
      self.metadata.name == 'system-node-critical' && self.value == 2000001000 ||
      self.metadata.name == 'system-cluster-critical' && self.value == 2000000000)
    field: metadata
    message: named without the prefix system-, which is kept for the two built-in classes as they are
    onUpdate: skip
    accept:
      - {metadata: {name: system}}
      - {metadata: {name: system-node-critical}, value: 2000001000}
      - {metadata: {name: system-cluster-critical}, value: 2000000000}
    reject:
      - {metadata: {name: system-high}}
      - {metadata: {name: system-node-critical}}
      - {metadata: {name: system-cluster-critical}, value: 2000000000, globalDefault: true}
  - id: priority-class/system-prefix
    rule: has(self.metadata.name) || !self.metadata.generateName.startsWith('system-')
    field: metadata
    message: given a generateName that does not start with system-
    accept: [{metadata: {generateName: system-}}, {metadata: {name: null, generateName: high-}}]
    reject: [{metadata: {name: null, generateName: system-}}]
