# Upstream: pkg/apis/core/validation/validation.go: ValidateSecurityContext, validateSeccompProfileField
# A container's security context, and the profiles that it shares with the pod's.
version: 1
topic: security
type: core.v1.SecurityContext
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.containers[].securityContext
fields:
  runAsUser: {minimum: 0, maximum: 2147483647}
  runAsGroup: {minimum: 0, maximum: 2147483647}
  # With its gate off, any value is replaced by Default, so the field still counts as set.
  procMount:
    enum: {Default: hide the sensitive parts of /proc, Unmasked: show all of /proc}
    gateOn: ProcMountType
    accept: [Default]
rules:
  - id: security/privileged-needs-escalation
    rule: "!has(self.allowPrivilegeEscalation) || self.allowPrivilegeEscalation || !self.privileged"
    field: allowPrivilegeEscalation
    message: true or unset when privileged is true
    accept: [{privileged: true}, {privileged: false, allowPrivilegeEscalation: false}]
    reject: [{privileged: true, allowPrivilegeEscalation: false}]
  - id: security/sys-admin-needs-escalation
    rule: "!has(self.allowPrivilegeEscalation) || self.allowPrivilegeEscalation || !('CAP_SYS_ADMIN' in self.capabilities.add)"
    field: allowPrivilegeEscalation
    message: true or unset when CAP_SYS_ADMIN is added
    accept: [{capabilities: {add: [CAP_SYS_ADMIN]}}, {capabilities: {add: [SYS_ADMIN]}, allowPrivilegeEscalation: false}]
    reject: [{capabilities: {add: [CAP_SYS_ADMIN]}, allowPrivilegeEscalation: false}]
---
topic: profile
type: [core.v1.SeccompProfile, core.v1.AppArmorProfile]
at: spec.securityContext.seccompProfile
with: {type: RuntimeDefault}
fields:
  type:
    required: true
    enum:
      RuntimeDefault: the container runtime's own profile
      Localhost: the profile on the node that localhostProfile names
      Unconfined: no profile
    accept: [RuntimeDefault, Unconfined]
rules:
  - id: profile/localhost-needs-name
    rule: self.type != 'Localhost' || has(self.localhostProfile)
    field: localhostProfile
    message: needed when type is Localhost
    accept: [{type: Localhost, localhostProfile: web}]
    reject: [{type: Localhost}]
  - id: profile/name-needs-localhost
    rule: self.type == 'Localhost' || !has(self.localhostProfile)
    field: localhostProfile
    message: unset unless type is Localhost
    accept: [{localhostProfile: null}]
    reject: [{localhostProfile: web}, {type: Unconfined, localhostProfile: ""}]
---
type: core.v1.SeccompProfile
at: spec.securityContext.seccompProfile
with: {type: Localhost, localhostProfile: web.json}
fields:
  localhostProfile: {format: descending-path, accept: [web.json, a/..b, ""]}
---
type: core.v1.AppArmorProfile
at: spec.securityContext.appArmorProfile
with: {type: Localhost, localhostProfile: web}
fields:
  localhostProfile:
    format: trimmed
    minLength: 1
    maxLength: 4095
    inexpressible: counts characters where the server counts bytes
    accept: [web, /usr/bin/a b]
