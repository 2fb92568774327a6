# Upstream: pkg/apis/core/validation/validation.go: ValidatePodSpecificAnnotations, validateSeccompAnnotationsAndFields
# Annotations that the server reads on a Pod and on a pod template.
version: 1
formats:
  seccomp-annotation:
    pattern: ^(runtime/default|docker/default|unconfined)$|^localhost/
    notPattern: ^localhost//|/\.\.(/|$)
    message: runtime/default, unconfined, or localhost/ and a relative path with no ..
    accept: [runtime/default, docker/default, unconfined, localhost/a/b.json, localhost/]
    reject: [RuntimeDefault, localhost, localhost//a, localhost/../a, ""]
  pod-deletion-cost:
    pattern: ^(0|-0+|-0*2147483648|(-0*)?([1-9][0-9]{0,8}|1[0-9]{9}|2(0[0-9]{8}|1([0-3][0-9]{7}|4([0-6][0-9]{6}|7([0-3][0-9]{5}|4([0-7][0-9]{4}|8([0-2][0-9]{3}|3([0-5][0-9]{2}|6([0-3][0-9]|4[0-7]))))))))))$
    message: a 32-bit integer with no + or leading zero
    accept: ["0", "-01", "2147483647", "-2147483648"]
    reject: [high, "+1", "01", "1.5", "2147483648", "-2147483649", ""]
---
define: pod-annotation-values
rules:
  - id: pod/deletion-cost-annotation
    rule: >-
      !('controller.kubernetes.io/pod-deletion-cost' in self) ||
      self['controller.kubernetes.io/pod-deletion-cost'].is('pod-deletion-cost')
    message: a 32-bit integer with no + or leading zero for pod-deletion-cost
    onUpdate: ratchet
    gateOn: PodDeletionCost
    accept:
      - {controller.kubernetes.io/pod-deletion-cost: "2147483647"}
      - {controller.kubernetes.io/pod-deletion-cost: "-01"}
    reject:
      - {controller.kubernetes.io/pod-deletion-cost: "2147483648"}
      - {controller.kubernetes.io/pod-deletion-cost: "+1"}
      - {controller.kubernetes.io/pod-deletion-cost: ""}
  - id: pod/tolerations-annotation-list
    rule: self['scheduler.alpha.kubernetes.io/tolerations'].matches(r'^$|^\s*(null|\[[\s\S]*\])\s*$')
    message: a JSON list for the tolerations annotation
    partOf: pod/tolerations-annotation-valid
    accept: [{scheduler.alpha.kubernetes.io/tolerations: '[{"operator": "Exists"}]'}]
    reject: [{scheduler.alpha.kubernetes.io/tolerations: "{}"}]
  - id: pod/tolerations-annotation-valid
    rule: isTolerationList(self['scheduler.alpha.kubernetes.io/tolerations'])
    message: valid tolerations in the tolerations annotation
    inexpressible: parses JSON inside a string
    accept: [{scheduler.alpha.kubernetes.io/tolerations: "[]"}]
    reject: [{scheduler.alpha.kubernetes.io/tolerations: "[{}]"}]
  - id: seccomp/annotation-value
    rule: >-
      self.all(k, !k.matches(r'^seccomp\.security\.alpha\.kubernetes\.io/pod$|^container\.seccomp\.security\.alpha\.kubernetes\.io/') ||
        self[k].is('seccomp-annotation'))
    message: runtime/default, unconfined or localhost/<relative path> for each seccomp annotation
    accept:
      - {seccomp.security.alpha.kubernetes.io/pod: docker/default}
      - {container.seccomp.security.alpha.kubernetes.io/other: localhost/a.json}
    reject:
      - {seccomp.security.alpha.kubernetes.io/pod: RuntimeDefault}
      - {container.seccomp.security.alpha.kubernetes.io/app: localhost/../a}
  - id: apparmor/annotation-value
    rule: >-
      self.all(k, !k.startsWith('container.apparmor.security.beta.kubernetes.io/') ||
        self[k].matches('^(runtime/default|unconfined)?$|^localhost/'))
    message: runtime/default, unconfined or localhost/<name> for each AppArmor annotation
    gateOn: AppArmor
    accept:
      - {container.apparmor.security.beta.kubernetes.io/app: localhost/web}
      - {container.apparmor.security.beta.kubernetes.io/app: ""}
    reject: [{container.apparmor.security.beta.kubernetes.io/app: default}]
---
define: pod-annotations
rules:
  - id: pod/mirror-needs-node
    rule: "!('kubernetes.io/config.mirror' in self.metadata.annotations) || has(self.spec.nodeName)"
    field: metadata
    message: without the config.mirror annotation unless spec.nodeName is set
    with: {metadata: {annotations: {kubernetes.io/config.mirror: ""}}}
    accept: [{spec: {nodeName: node-1}}]
    reject: [{}]
  - id: apparmor/annotation-names-container
    rule: >-
      self.metadata.annotations.all(k, !k.startsWith('container.apparmor.security.beta.kubernetes.io/') ||
        (self.spec.containers + self.spec.initContainers).exists(c, k.endsWith('/' + c.name)))
    field: metadata
    message: annotated with AppArmor profiles for its own containers only
    inexpressible: finds a container by the name in a key
    gateOn: AppArmor
    accept: [{metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: unconfined}}}]
    reject: [{metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/other: unconfined}}}]
---
define: annotations-match-fields
rules:
  - id: seccomp/pod-annotation-type
    rule: >-
      !('seccomp.security.alpha.kubernetes.io/pod' in self.metadata.annotations) ||
      (self.spec.securityContext.seccompProfile.type != 'Unconfined' ||
        self.metadata.annotations['seccomp.security.alpha.kubernetes.io/pod'] == 'unconfined') &&
      (self.spec.securityContext.seccompProfile.type != 'RuntimeDefault' ||
        self.metadata.annotations['seccomp.security.alpha.kubernetes.io/pod'] in ['runtime/default', 'docker/default']) &&
      (self.spec.securityContext.seccompProfile.type != 'Localhost' ||
        self.metadata.annotations['seccomp.security.alpha.kubernetes.io/pod'].startsWith('localhost/'))
    field: metadata
    message: annotated with the seccomp profile that spec.securityContext has, or with none
    partOf: seccomp/annotations-match-fields
    with: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}}
    accept: [{spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}}}]
    reject:
      - {spec: {securityContext: {seccompProfile: {type: Unconfined}}}}
      - {spec: {securityContext: {seccompProfile: {type: Localhost, localhostProfile: a.json}}}}
  - id: seccomp/annotations-match-fields
    rule: seccompAnnotationsMatch(self.metadata.annotations, self.spec)
    field: metadata
    message: annotated with the seccomp profile that each securityContext has, or with none
    inexpressible: finds a container by the name in a key, and compares two paths
    with: {spec: {containers: [{name: app, image: app, securityContext: {seccompProfile: {type: Unconfined}}}]}}
    accept: [{metadata: {annotations: {container.seccomp.security.alpha.kubernetes.io/app: unconfined}}}]
    reject: [{metadata: {annotations: {container.seccomp.security.alpha.kubernetes.io/app: runtime/default}}}]
  - id: apparmor/annotations-match-fields
    rule: appArmorAnnotationsMatch(self.metadata.annotations, self.spec)
    field: metadata
    message: annotated with the AppArmor profile that each securityContext has, or with none
    inexpressible: finds a container by the name in a key
    gateOn: [AppArmor, AppArmorFields]
    with: {spec: {containers: [{name: app, image: app, securityContext: {appArmorProfile: {type: Unconfined}}}]}}
    accept: [{metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: unconfined}}}]
    reject: [{metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: runtime/default}}}]
---
kind: Pod
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
use: [pod-annotations, annotations-match-fields]
---
kind: Pod
path: metadata.annotations
at: metadata.annotations
use: [pod-annotation-values]
---
type: core.v1.PodTemplateSpec
sample:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: web}
  template: {spec: {containers: [{name: app, image: app}]}}
use: [pod-annotations]
---
type: core.v1.PodTemplateSpec
except: [StatefulSet]
use: [annotations-match-fields]
---
# Before that, a StatefulSet's template is not validated as others are.
type: core.v1.PodTemplateSpec
within: [StatefulSet]
since: "1.34"
use: [annotations-match-fields]
---
type: core.v1.PodTemplateSpec
path: metadata.annotations
at: template.metadata.annotations
use: [pod-annotation-values]
