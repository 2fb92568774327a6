# Upstream: pkg/apis/core/validation/validation.go: ValidatePodUpdate, ValidatePodSpecificAnnotationUpdates,
#   validateOnlyAddedTolerations, validateOnlyDeletedSchedulingGates, validateNodeSelectorMutation, validateNodeAffinityMutation
# The few things that may change in a Pod. A template of pods may change freely.
version: 1
topic: pod
kind: core/Pod
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec: {containers: [{name: app, image: "app:1"}], initContainers: [{name: setup, image: "app:1"}]}
fields:
  spec:
    immutable: true
    reject:
      - {containers: [{name: app, image: "app:1"}]}
      - {containers: [{name: app, image: "app:1", args: [--debug]}], initContainers: [{name: setup, image: "app:1"}]}
  # Only a create compares the seccomp annotations with the fields.
  metadata:
    uncheckedOnUpdate: "!seccompAnnotationsMatch(self.metadata.annotations, self.spec)"
    with: {spec: {securityContext: {seccompProfile: {type: Unconfined}}}}
    accept: [{name: web, annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}]
---
kind: core/Pod
path: spec
fields:
  containers[].image: {immutable: false, accept: ["app:2", "app:latest"]}
  initContainers[].image: {immutable: false, accept: ["app:2"]}
  # Later releases resize a pod only through its subresource.
  containers[].resources:
    immutable: false
    gateOn: InPlacePodVerticalScaling
    until: "1.31"
    from: {requests: {cpu: 1}}
    accept: [{requests: {cpu: 2}}]
  activeDeadlineSeconds: {immutable: false, accept: [60]}
  tolerations: {immutable: false, accept: [[{key: spot, operator: Exists}]]}
  schedulingGates: {immutable: false, gateOn: PodSchedulingReadiness, from: [{name: example.com/quota}], accept: [null]}
  # Unless the manifest named the node, only the cluster knows which one the scheduler chose.
  nodeName: {immutable: has(oldSelf.nodeName), message: once it is set, from: node-1, accept: [node-1], reject: [node-2, null]}
  # A negative period is stored as 1.
  terminationGracePeriodSeconds:
    immutable: "![self, oldSelf].all(s, s.terminationGracePeriodSeconds < 0 || s.terminationGracePeriodSeconds == 1)"
    message: in a Pod
    from: -5
    accept: [1]
    reject: [30]
rules:
  - id: pod/deadline-only-shortens
    rule: >-
      !has(oldSelf.activeDeadlineSeconds) ||
      has(self.activeDeadlineSeconds) && self.activeDeadlineSeconds <= oldSelf.activeDeadlineSeconds
    field: activeDeadlineSeconds
    message: must stay or be lowered, since a Pod's deadline can only come sooner
    from: {activeDeadlineSeconds: 60}
    accept: [{activeDeadlineSeconds: 60}, {activeDeadlineSeconds: 30}]
    reject: [{activeDeadlineSeconds: 61}, {}]
  # An admission plugin puts the two tolerations of a failed node back.
  - id: pod/tolerations-only-added
    rule: >-
      oldSelf.tolerations.all(old,
      old.key in ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'] && old.operator == 'Exists' && old.effect == 'NoExecute' ||
      self.tolerations.exists(new, new.key == old.key && new.operator == old.operator && new.value == old.value && new.effect == old.effect))
    field: tolerations
    message: must keep each toleration that the Pod has, in which only tolerationSeconds may change
    from: {tolerations: [{key: spot, operator: Exists, effect: NoExecute}]}
    accept:
      - tolerations: [{key: gpu, operator: Exists}, {key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
    reject: [{}, {tolerations: [{key: spot, operator: Exists}]}]
  - id: pod/gates-only-removed
    rule: self.schedulingGates.all(new, oldSelf.schedulingGates.exists(old, old.name == new.name))
    field: schedulingGates
    message: gates that the Pod already has, since they can only be removed
    gateOn: PodSchedulingReadiness
    from: {schedulingGates: [{name: example.com/quota}, {name: example.com/budget}]}
    accept: [{schedulingGates: [{name: example.com/budget}]}]
    reject: [{schedulingGates: [{name: example.com/other}]}]
---
# While a scheduling gate holds a Pod back, its choice of nodes may be narrowed.
kind: core/Pod
path: spec
gateOn: PodSchedulingReadiness
with: {schedulingGates: [{name: example.com/quota}]}
fields:
  nodeSelector:
    immutable: "!has(oldSelf.schedulingGates)"
    message: unless the Pod still has a scheduling gate
    accept: [{disk: ssd}]
  affinity.nodeAffinity:
    immutable: "!has(oldSelf.schedulingGates)"
    message: unless the Pod still has a scheduling gate
    accept: [{preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]}]
rules:
  - id: pod/node-selector-only-added
    rule: >-
      !has(oldSelf.schedulingGates) ||
      oldSelf.nodeSelector.all(k, k in self.nodeSelector && self.nodeSelector[k] == oldSelf.nodeSelector[k])
    field: nodeSelector
    message: must keep each label that it has, since a gated Pod's nodeSelector can only gain labels
    from: {nodeSelector: {disk: ssd}}
    accept: [{nodeSelector: {disk: ssd, zone: a}}]
    reject: [{}, {nodeSelector: {disk: hdd}}]
  - id: pod/node-affinity-only-narrows
    rule: >-
      !has(oldSelf.schedulingGates) ||
      [oldSelf.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms].all(old,
      [self.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms].all(new,
        size(old) == 0 || size(new) == size(old) && old.all(t, term,
          (has(term.matchExpressions) || has(term.matchFields) || !has(new[t].matchExpressions) && !has(new[t].matchFields)) &&
          term.matchExpressions.all(i, e, i < size(new[t].matchExpressions) && new[t].matchExpressions[i] == e) &&
          term.matchFields.all(i, e, i < size(new[t].matchFields) && new[t].matchFields[i] == e))))
    field: affinity
    message: must keep the required node terms, since a gated Pod may only add requirements at the end of each
    from:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [&gpu {key: gpu, operator: Exists}]}]}
    accept:
      - affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [*gpu, &ssd {key: ssd, operator: Exists}]}]
    reject:
      - {}
      - affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [*ssd, *gpu]}]}
      - affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [*gpu]}, {matchExpressions: [*ssd]}]}
---
kind: core/Pod
rules:
  # Some releases write a container's AppArmor annotation from its field, so the Pod may have more of them than its manifest.
  - id: pod/apparmor-annotations-stay
    rule: >-
      oldSelf.metadata.annotations.all(k, !k.startsWith('container.apparmor.security.beta.kubernetes.io/') ||
        k in self.metadata.annotations && self.metadata.annotations[k] == oldSelf.metadata.annotations[k]) &&
      (self.metadata.annotations.all(k, !k.startsWith('container.apparmor.security.beta.kubernetes.io/') || k in oldSelf.metadata.annotations) ||
        has(oldSelf.spec.securityContext.appArmorProfile) ||
        (oldSelf.spec.containers + oldSelf.spec.initContainers).exists(c, has(c.securityContext.appArmorProfile)))
    field: metadata.annotations
    message: must keep the AppArmor annotations as they were, since a Pod's profiles cannot change
    gateOn: AppArmor
    accept: [{metadata: {annotations: {note: any}}}]
    reject: [{metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: unconfined}}}]
  - id: pod/mirror-annotation-stays
    rule: >-
      ['kubernetes.io/config.mirror'].all(k, (k in self.metadata.annotations) == (k in oldSelf.metadata.annotations) &&
      self.metadata.annotations[k] == oldSelf.metadata.annotations[k])
    field: metadata.annotations
    message: must keep kubernetes.io/config.mirror as it was, since a Pod cannot become a mirror pod or stop being one
    with: {spec: {nodeName: node-1}}
    from: {metadata: {annotations: {kubernetes.io/config.mirror: a}}}
    accept: [{metadata: {annotations: {kubernetes.io/config.mirror: a}}}]
    reject: [{}, {metadata: {annotations: {kubernetes.io/config.mirror: b}}}]
---
# Without the gate, any other policy is discarded.
kind: core/Pod
path: spec.initContainers[]
since: "1.34"
gateOff: ContainerRestartRules
fields:
  restartPolicy:
    immutable: "[self, oldSelf].exists(c, c.restartPolicy == 'Always')"
    message: to or from Always
    from: OnFailure
    accept: [Never]
    reject: [Always]
