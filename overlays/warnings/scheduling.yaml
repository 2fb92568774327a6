# Upstream: pkg/api/node/util.go: GetNodeLabelDeprecatedMessage, GetWarningsForNodeSelectorTerm,
#   GetWarningsForNodeSelector, GetWarningsForRuntimeClass
# Upstream: pkg/api/pod/warnings.go: warningsForPodSpecAndMeta, warningsForPodAffinityTerms
# Upstream: pkg/api/storage/util.go: GetWarningsForStorageClass, GetWarningsForCSIStorageCapacity
# Selectors that name an outdated node label, or that match nothing.
version: 1
topic: warning
define: node-label-warnings
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    containers: [{name: app, image: app}]
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}]
at: spec.topologySpreadConstraints[].topologyKey
rules:
  - id: warning/beta-node-label
    severity: warning
    rule: "!(self in ['beta.kubernetes.io/os', 'beta.kubernetes.io/arch', 'beta.kubernetes.io/instance-type'])"
    message: kubernetes.io/os, kubernetes.io/arch or node.kubernetes.io/instance-type, which replace the beta labels
    accept: [kubernetes.io/os]
    reject: [beta.kubernetes.io/os, beta.kubernetes.io/arch, beta.kubernetes.io/instance-type]
  - id: warning/failure-domain-label
    severity: warning
    rule: "!(self in ['failure-domain.beta.kubernetes.io/region', 'failure-domain.beta.kubernetes.io/zone'])"
    message: topology.kubernetes.io/region or topology.kubernetes.io/zone, which replace the failure-domain labels
    accept: [topology.kubernetes.io/zone]
    reject: [failure-domain.beta.kubernetes.io/region, failure-domain.beta.kubernetes.io/zone]
  - id: warning/master-node-label
    severity: warning
    rule: self != 'node-role.kubernetes.io/master'
    message: node-role.kubernetes.io/control-plane, which replaces the master label
    since: "1.31"
    accept: [node-role.kubernetes.io/control-plane]
    reject: [node-role.kubernetes.io/master]
  - id: warning/retired-node-label
    severity: warning
    rule: "!(self in ['app.kubernetes.io/created-by', 'scheduler.alpha.kubernetes.io/preferAvoidPods'])"
    message: another label, since this one is deprecated; to keep pods off a node, taint it
    since: "1.31"
    accept: [app.kubernetes.io/managed-by]
    reject: [app.kubernetes.io/created-by, scheduler.alpha.kubernetes.io/preferAvoidPods]
---
# The same, for the keys of a map.
define: node-selector-warnings
at: spec.nodeSelector
rules:
  - id: warning/beta-node-label
    severity: warning
    rule: self.all(k, !(k in ['beta.kubernetes.io/os', 'beta.kubernetes.io/arch', 'beta.kubernetes.io/instance-type']))
    message: keyed by kubernetes.io/os, kubernetes.io/arch or node.kubernetes.io/instance-type, which replace the beta labels
    accept: [{kubernetes.io/os: linux}]
    reject: [{beta.kubernetes.io/os: linux}, {beta.kubernetes.io/arch: arm64}, {beta.kubernetes.io/instance-type: large}]
  - id: warning/failure-domain-label
    severity: warning
    rule: self.all(k, !(k in ['failure-domain.beta.kubernetes.io/region', 'failure-domain.beta.kubernetes.io/zone']))
    message: keyed by topology.kubernetes.io/region or topology.kubernetes.io/zone, which replace the failure-domain labels
    accept: [{topology.kubernetes.io/zone: a}]
    reject: [{failure-domain.beta.kubernetes.io/region: a}, {failure-domain.beta.kubernetes.io/zone: a}]
  - id: warning/master-node-label
    severity: warning
    rule: self.all(k, k != 'node-role.kubernetes.io/master')
    message: keyed by node-role.kubernetes.io/control-plane, which replaces the master label
    since: "1.31"
    accept: [{node-role.kubernetes.io/control-plane: ""}]
    reject: [{node-role.kubernetes.io/master: ""}]
  - id: warning/retired-node-label
    severity: warning
    rule: self.all(k, !(k in ['app.kubernetes.io/created-by', 'scheduler.alpha.kubernetes.io/preferAvoidPods']))
    message: keyed by another label, since this one is deprecated; to keep pods off a node, taint it
    since: "1.31"
    accept: [{app.kubernetes.io/managed-by: a}]
    reject: [{app.kubernetes.io/created-by: a}, {scheduler.alpha.kubernetes.io/preferAvoidPods: a}]
---
# A required term with such a value is refused.
define: preferred-value-warnings
given: {spec: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}}}
at: spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[].preference.matchExpressions[]
since: "1.33"
rules:
  - id: warning/preferred-node-value
    severity: warning
    rule: self.values.all(v, v.is('label-value'))
    message: must be a value that a label can have, of at most 63 letters, digits and inner - _ .
    with: {key: disk, operator: In}
    accept: [{values: [ssd, ""]}]
    reject: [{values: [ssd, fast disk]}]
---
define: pod-selector-warnings
at: spec.topologySpreadConstraints[]
since: "1.28"
rules:
  - id: warning/no-pod-selector
    severity: warning
    rule: has(self.labelSelector)
    field: labelSelector
    message: needed to match any pod; {} matches all of them
    accept: [{labelSelector: {}}, {labelSelector: {matchLabels: {app: web}}}]
    reject: [{labelSelector: null}]
---
define: pod-affinity-warnings
fields:
  requiredDuringSchedulingIgnoredDuringExecution[]: {use: [pod-selector-warnings]}
  preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm: {use: [pod-selector-warnings]}
---
define: scheduling-warnings
fields:
  nodeSelector: {use: [node-selector-warnings]}
  affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchExpressions[].key:
    use: [node-label-warnings]
  affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[].preference.matchExpressions[].key:
    use: [node-label-warnings]
  affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[].preference.matchExpressions[]:
    use: [preferred-value-warnings]
  affinity.podAffinity: {use: [pod-affinity-warnings]}
  affinity.podAntiAffinity: {use: [pod-affinity-warnings]}
  topologySpreadConstraints[]: {use: [pod-selector-warnings]}
  topologySpreadConstraints[].topologyKey: {use: [node-label-warnings]}
---
kind: node.k8s.io/RuntimeClass
sample: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: runsc}
fields:
  scheduling.nodeSelector: {use: [node-selector-warnings]}
---
kind: storage.k8s.io/StorageClass
sample:
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: fast}
  provisioner: csi.example.com
  allowedTopologies: [{matchLabelExpressions: [{key: rack, values: [a]}]}]
fields:
  allowedTopologies[].matchLabelExpressions[].key: {use: [node-label-warnings]}
---
kind: storage.k8s.io/CSIStorageCapacity
sample: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: fast}, storageClassName: fast}
fields:
  nodeTopology.matchLabels: {use: [node-selector-warnings]}
  nodeTopology.matchExpressions[].key: {use: [node-label-warnings]}
