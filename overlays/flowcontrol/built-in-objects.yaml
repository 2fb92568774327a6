# Upstream: pkg/apis/flowcontrol/validation/validation.go:
#   ValidateFlowSchema, ValidateIfMandatoryPriorityLevelConfigurationObject
# The flow schemas and priority levels named exempt and catch-all have a fixed spec.
version: 1
kind: flowcontrol.apiserver.k8s.io/FlowSchema
sample:
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  metadata: {name: batch}
  spec:
    priorityLevelConfiguration: {name: exempt}
    rules:
      - subjects: [{kind: Group, group: {name: "system:masters"}}]
        resourceRules: &all-resources
          - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true}
        nonResourceRules: &all-urls
          - {verbs: ["*"], nonResourceURLs: ["*"]}
rules:
  - id: flow-schema/first-precedence
    rule: self.spec.matchingPrecedence != 1 || self.metadata.name == 'exempt'
    field: spec
    message: given a matchingPrecedence of 2 or more, since 1 is kept for the schema named exempt
    accept: [{spec: {matchingPrecedence: 2}}]
    reject: [{spec: {matchingPrecedence: 1}}]
  - id: flow-schema/exempt
    rule: >-
      self.metadata.name != 'exempt' ||
      self.spec.matchingPrecedence == 1 && self.spec.priorityLevelConfiguration.name == 'exempt' &&
      !has(self.spec.distinguisherMethod) &&
      self.spec.rules.all(r, size(r.subjects) == 1 && r.subjects[0].group.name == 'system:masters')
    field: spec
    message: needed exactly as built in when the name is exempt
    with: {metadata: {name: exempt}}
    accept: [{spec: {matchingPrecedence: 1}}]
    reject: [{}, {spec: {matchingPrecedence: 1, distinguisherMethod: {type: ByUser}}}]
  - id: flow-schema/catch-all
    rule: >-
      self.metadata.name != 'catch-all' ||
      self.spec.matchingPrecedence == 10000 && self.spec.priorityLevelConfiguration.name == 'catch-all' &&
      self.spec.distinguisherMethod.type == 'ByUser' &&
      self.spec.rules.all(r, size(r.subjects) == 2 &&
      r.subjects[0].group.name == 'system:unauthenticated' && r.subjects[1].group.name == 'system:authenticated')
    field: spec
    message: needed exactly as built in when the name is catch-all
    with:
      metadata: {name: catch-all}
      spec: {matchingPrecedence: 10000, priorityLevelConfiguration: {name: catch-all}, distinguisherMethod: {type: ByUser}}
    accept:
      - spec:
          rules:
            - subjects:
                - {kind: Group, group: {name: "system:unauthenticated"}}
                - {kind: Group, group: {name: "system:authenticated"}}
              resourceRules: *all-resources
              nonResourceRules: *all-urls
    reject: [{}]
  - id: flow-schema/built-in-matches-everything
    rule: >-
      !(self.metadata.name in ['exempt', 'catch-all']) || size(self.spec.rules) == 1 && self.spec.rules.all(r,
      size(r.resourceRules) == 1 && size(r.nonResourceRules) == 1 &&
      r.resourceRules.all(x, x.clusterScope && '*' in x.verbs && '*' in x.apiGroups && '*' in x.resources && '*' in x.namespaces) &&
      r.nonResourceRules.all(x, '*' in x.verbs && '*' in x.nonResourceURLs))
    field: spec
    message: needed with one rule that matches every request when the name is exempt or catch-all
    accept: [{spec: {rules: null}}]
    reject: [{metadata: {name: exempt}, spec: {matchingPrecedence: 1, rules: null}}]
---
kind: flowcontrol.apiserver.k8s.io/PriorityLevelConfiguration
sample:
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata: {name: batch}
  spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
rules:
  - id: priority-level/exempt
    rule: (self.metadata.name == 'exempt') == (self.spec.type == 'Exempt')
    field: spec
    message: needed with type Exempt if the name is exempt, and with type Limited otherwise
    accept: [{metadata: {name: exempt}, spec: {type: Exempt, limited: null}}]
    reject: [{metadata: {name: exempt}}, {spec: {type: Exempt, limited: null}}]
  - id: priority-level/catch-all
    rule: >-
      self.metadata.name != 'catch-all' ||
      (self.spec.limited.nominalConcurrencyShares == 5 || self.spec.limited.assuredConcurrencyShares == 5) &&
      self.spec.limited.lendablePercent == 0 && !has(self.spec.limited.borrowingLimitPercent) &&
      self.spec.limited.limitResponse.type == 'Reject'
    field: spec
    message: needed exactly as built in when the name is catch-all
    with: {metadata: {name: catch-all}}
    accept: [{spec: {limited: {nominalConcurrencyShares: 5}}}]
    reject: [{}, {spec: {limited: {nominalConcurrencyShares: 5, borrowingLimitPercent: 0}}}]
