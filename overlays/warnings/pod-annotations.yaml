# Upstream: pkg/api/pod/warnings.go: warningsForPodSpecAndMeta
# Upstream: pkg/registry/core/pod/strategy.go: applyAppArmorVersionSkew
# Annotations of a Pod or a pod template whose work a field has taken over.
version: 1
topic: warning
define: pod-annotation-warnings
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: metadata.annotations
rules:
  - id: warning/critical-pod-annotation
    severity: warning
    rule: self.all(k, k != 'scheduler.alpha.kubernetes.io/critical-pod')
    message: replaced by the pod's priorityClassName, since it does nothing
    accept: [{example.com/critical-pod: ""}]
    reject: [{scheduler.alpha.kubernetes.io/critical-pod: ""}]
  - id: warning/sysctls-annotation
    severity: warning
    rule: self.all(k, k != 'security.alpha.kubernetes.io/sysctls' && k != 'security.alpha.kubernetes.io/unsafe-sysctls')
    message: replaced by the pod's securityContext.sysctls, since it does nothing
    accept: [{example.com/sysctls: a=1}]
    reject: [{security.alpha.kubernetes.io/sysctls: a=1}, {security.alpha.kubernetes.io/unsafe-sysctls: a=1}]
---
define: seccomp-annotation-warnings
sample: {apiVersion: v1, kind: PodTemplate, metadata: {name: web}, template: {spec: {containers: [{name: app, image: app}]}}}
at: template
rules:
  - id: warning/seccomp-annotation
    severity: warning
    rule: >-
      self.metadata.annotations.all(k, k == 'seccomp.security.alpha.kubernetes.io/pod'
        ? has(self.spec.securityContext.seccompProfile)
        : !k.startsWith('container.seccomp.') || !(self.spec.initContainers + self.spec.containers).exists(c,
          k == 'container.seccomp.security.alpha.kubernetes.io/' + c.name && !has(c.securityContext.seccompProfile)))
    message: must be replaced by securityContext.seccompProfile, since it does nothing from Kubernetes 1.27 on
    accept:
      - metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}
        spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}}
      - metadata: {annotations: {container.seccomp.security.alpha.kubernetes.io/other: runtime/default}}
    reject:
      - metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}
      - metadata: {annotations: {container.seccomp.security.alpha.kubernetes.io/app: runtime/default}}
---
type: core.v1.PodTemplateSpec
within: ["@builtin"]
use: [seccomp-annotation-warnings]
fields:
  metadata.annotations: {use: [pod-annotation-warnings]}
rules:
  # A template whose annotation differs from one of these fields is refused.
  - id: warning/apparmor-annotation
    severity: warning
    rule: >-
      self.metadata.annotations.all(k, !k.startsWith('container.apparmor.') || has(self.spec.securityContext.appArmorProfile) ||
        !(self.spec.initContainers + self.spec.containers).exists(c,
          k == 'container.apparmor.security.beta.kubernetes.io/' + c.name && !has(c.securityContext.appArmorProfile)))
    message: must be replaced by the container's securityContext.appArmorProfile
    gateOn: AppArmorFields
    with: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: runtime/default}}}
    accept:
      - spec: {securityContext: {appArmorProfile: {type: RuntimeDefault}}}
      - spec: {containers: [{name: app, image: app, securityContext: {appArmorProfile: {type: RuntimeDefault}}}]}
    reject: [{}]
---
kind: core/Pod
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
fields:
  metadata.annotations: {use: [pod-annotation-warnings]}
  # Until 1.26 the server copies a Pod's seccomp annotations into its fields, and then has nothing to warn of.
  ".": {use: [seccomp-annotation-warnings], since: "1.27"}
rules:
  # The server warns as it copies the annotation to the container, which it need not do if the pod has that profile.
  - id: warning/apparmor-annotation
    severity: warning
    rule: >-
      self.metadata.annotations.all(k, !k.startsWith('container.apparmor.') || self.spec.os.name == 'windows' ||
        !(self.spec.initContainers + self.spec.containers).exists(c,
          k == 'container.apparmor.security.beta.kubernetes.io/' + c.name && !has(c.securityContext.appArmorProfile)) ||
        cel.bind(profile, self.spec.securityContext.appArmorProfile, has(profile.type) && self.metadata.annotations[k] ==
          (profile.type == 'Unconfined' ? 'unconfined' :
            profile.type == 'RuntimeDefault' ? 'runtime/default' : 'localhost/' + profile.localhostProfile)))
    message: must be replaced by the container's securityContext.appArmorProfile
    gateOn: AppArmorFields
    with: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: runtime/default}}}
    accept: [{spec: {securityContext: {appArmorProfile: {type: RuntimeDefault}}}}, {spec: {os: {name: windows}}}]
    reject: [{}, {spec: {securityContext: {appArmorProfile: {type: Unconfined}}}}]
