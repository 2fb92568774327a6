# Upstream: pkg/apis/core/validation/validation.go: validateContainerRestartPolicy, validateInitContainerRestartPolicy
# Upstream: pkg/api/pod/util.go: dropDisabledFields, dropContainerRestartRules
# A container's own restart policy, and the rules that override it for some exit codes.
version: 1
topic: restart
type: core.v1.Container
gateOn: ContainerRestartRules
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
with: {restartPolicy: Never}
fields:
  restartPolicy:
    enum:
      Always: restart this container whenever it exits; an init container is then a sidecar
      OnFailure: restart this container when it exits with an error
      Never: leave this container stopped, unless one of restartPolicyRules matches
  restartPolicyRules:
    maxItems: 20
    with: {restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]}
---
type: core.v1.ContainerRestartRule
gateOn: ContainerRestartRules
given: {spec: {containers: [{name: app, image: app, restartPolicy: Never}]}}
at: spec.containers[].restartPolicyRules[]
with: {action: Restart, exitCodes: {operator: In, values: [42]}}
fields:
  action:
    - {required: true}
    - {enum: {Restart: restart this container}, gateOff: RestartAllContainersOnContainerExits, onUpdate: ratchet}
    - enum: {Restart: restart this container, RestartAllContainers: restart the whole pod in place}
      gateOn: RestartAllContainersOnContainerExits
  exitCodes: {required: true}
  exitCodes.operator: {required: true, enum: {In: the exit code is one of the values, NotIn: the exit code is none of the values}}
  exitCodes.values: {maxItems: 255}
---
define: restart-rules-need-policy
rules:
  - id: restart/rules-need-policy
    rule: "!has(self.restartPolicyRules) || has(self.restartPolicy)"
    field: restartPolicy
    message: needed with restartPolicyRules
    with: {restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]}
    accept: [{restartPolicy: Never}, {restartPolicyRules: []}]
    reject: [{}]
---
type: core.v1.PodSpec
path: containers[]
gateOn: ContainerRestartRules
use: [restart-rules-need-policy]
---
type: core.v1.PodSpec
path: initContainers[]
since: "1.35"
gateOn: ContainerRestartRules
at: spec.initContainers[]
with: {name: setup, image: app}
use: [restart-rules-need-policy]
---
type: core.v1.PodSpec
path: initContainers[]
at: spec.initContainers[]
with: {name: setup, image: app}
fields:
  restartPolicy: {dropped: true, gateOff: SidecarContainers}
  # This release reads an init container's rules only when it has a policy.
  restartPolicyRules:
    uncheckedIf: "!has(self.restartPolicy)"
    gateOn: ContainerRestartRules
    until: "1.34"
    accept: [[{action: Not read}]]
rules:
  - id: restart/no-rules-in-sidecar
    rule: self.restartPolicy != 'Always' || !has(self.restartPolicyRules)
    field: restartPolicyRules
    message: unset in an init container whose restartPolicy is Always
    onUpdate: ratchet
    gateOn: ContainerRestartRules
    gateOff: RestartAllContainersOnContainerExits
    with: {restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]}
    accept: [{restartPolicy: OnFailure}, {restartPolicy: Always, restartPolicyRules: []}]
    reject: [{restartPolicy: Always}]
