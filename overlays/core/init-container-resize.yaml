# Upstream: pkg/apis/core/validation/validation.go: validateInitContainers
# Which init containers may say how they are resized.
version: 1
topic: resize
type: core.v1.PodSpec
path: initContainers[]
gateOn: InPlacePodVerticalScaling
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.initContainers[]
with: {name: setup, image: app}
rules:
  - id: resize/not-in-init-container
    rule: "!has(self.resizePolicy)"
    field: resizePolicy
    message: unset in an init container
    onUpdate: ratchet
    until: "1.32"
    accept: [{resizePolicy: []}]
    reject: [{resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]
  - id: resize/restart-needs-sidecar
    rule: self.restartPolicy == 'Always' || self.resizePolicy.all(p, p.restartPolicy != 'RestartContainer')
    field: resizePolicy
    message: without RestartContainer, unless this init container's restartPolicy is Always
    onUpdate: ratchet
    since: "1.36"
    with: {resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}
    accept: [{restartPolicy: Always}, {resizePolicy: [{resourceName: memory, restartPolicy: NotRequired}]}]
    reject: [{}, {restartPolicy: OnFailure}]
