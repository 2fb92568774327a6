# Upstream: pkg/apis/core/validation/validation.go: validateContainerCommon, validateContainers, validateInitContainers
# A container's identity, ports and restart behaviour, and where init containers differ.
version: 1
topic: container
type: core.v1.Container
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
fields:
  name: {required: true, format: dns-label}
  image: {required: true}
  imagePullPolicy:
    enum:
      Always: ask the registry at every start
      IfNotPresent: pull only if the node lacks the image
      Never: use only what the node has
  terminationMessagePolicy:
    default: File
    enum:
      File: read the message from terminationMessagePath
      FallbackToLogsOnError: use the end of the log if that file is empty after a failure
  restartPolicyRules: {dropped: true, gateOff: ContainerRestartRules}
  resizePolicy: {dropped: true, gateOff: InPlacePodVerticalScaling}
  # Two identical ports are allowed unless they have a name or a hostPort.
  ports:
    id: port/repeated
    partOf: port/names-distinct
    patch:
      if:
        type: array
        items:
          type: object
          if: {required: [name], properties: {name: {type: string, minLength: 1}}}
          else: {required: [hostPort], properties: {hostPort: {type: integer, minimum: 1}}}
      then: {uniqueItems: true}
    accept: [[{containerPort: 80}, {containerPort: 80}]]
    reject:
      - [{name: http, containerPort: 80}, {name: http, containerPort: 80}]
      - [{containerPort: 80, hostPort: 80}, {containerPort: 80, hostPort: 80}]
rules:
  - id: port/names-distinct
    rule: isDistinct(self.ports.filter(p, has(p.name)).map(p, p.name))
    field: ports
    message: named differently from each other
    inexpressible: compares the names in a list
    accept: [{ports: [{name: http, containerPort: 80}, {name: https, containerPort: 443}]}]
    reject: [{ports: [{name: http, containerPort: 80}, {name: http, containerPort: 443}]}]
  - id: resize/one-policy-a-resource
    rule: >-
      size(self.resizePolicy) <= 1 || size(self.resizePolicy) == 2 &&
      self.resizePolicy.exists(p, p.resourceName == 'cpu') && self.resizePolicy.exists(p, p.resourceName == 'memory')
    field: resizePolicy
    message: at most one policy for cpu and one for memory
    gateOn: InPlacePodVerticalScaling
    accept: [{resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: NotRequired}]}]
    reject: [{resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: cpu, restartPolicy: RestartContainer}]}]
---
topic: port
type: core.v1.ContainerPort
at: spec.containers[].ports[]
with: {containerPort: 80}
fields:
  name: {format: port-name}
  containerPort: {required: true, minimum: 1, maximum: 65535}
  hostPort: {minimum: 1, maximum: 65535}
  protocol: {default: TCP, enum: [TCP, UDP, SCTP]}
---
topic: resize
type: core.v1.ContainerResizePolicy
gateOn: InPlacePodVerticalScaling
at: spec.containers[].resizePolicy[]
with: {resourceName: cpu, restartPolicy: NotRequired}
fields:
  resourceName: {required: true, enum: [cpu, memory]}
  restartPolicy:
    required: true
    enum: {NotRequired: resize the running container, RestartContainer: restart the container to resize it}
---
type: core.v1.PodSpec
gateOn: InPlacePodVerticalScaling
rules:
  - id: resize/no-restart-in-never-pod
    rule: >-
      self.restartPolicy != 'Never' ||
      self.containers.all(c, c.resizePolicy.all(p, p.restartPolicy != 'RestartContainer')) &&
      self.initContainers.all(c, c.resizePolicy.all(p, p.restartPolicy != 'RestartContainer'))
    field: restartPolicy
    message: other than Never when a resizePolicy says RestartContainer
    with: {containers: [{name: app, image: app, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}
    accept: [{restartPolicy: OnFailure}]
    reject: [{restartPolicy: Never}]
---
topic: container
type: core.v1.PodSpec
path: containers[]
fields:
  restartPolicy:
    - {forbidden: true, message: unset outside initContainers, since: "1.29", until: "1.33", reject: [Always]}
    - {dropped: true, gateOff: ContainerRestartRules, since: "1.34"}
---
topic: init
type: core.v1.PodSpec
path: initContainers[]
at: spec.initContainers[]
with: {name: setup, image: app}
fields:
  # From 1.34 on other values are discarded, or taken with ContainerRestartRules.
  restartPolicy:
    - {enum: [Always], gateOn: SidecarContainers, until: "1.33"}
    - {meanings: {Always: "a sidecar, which runs beside the containers"}}
rules:
  - id: init/probes-need-sidecar
    rule: self.restartPolicy == 'Always' || !(has(self.livenessProbe) || has(self.readinessProbe) || has(self.startupProbe))
    field: restartPolicy
    message: only a sidecar, with Always, may have probes
    accept: [{livenessProbe: null}]
    reject:
      - {livenessProbe: {tcpSocket: {port: 80}}}
      - {readinessProbe: {tcpSocket: {port: 80}}}
      - {startupProbe: {tcpSocket: {port: 80}}}
  # The server discards a lifecycle that holds only a stopSignal.
  - id: init/lifecycle-needs-sidecar
    rule: >-
      self.restartPolicy == 'Always' || !has(self.lifecycle) ||
      has(self.lifecycle.stopSignal) && !has(self.lifecycle.postStart) && !has(self.lifecycle.preStop)
    field: lifecycle
    message: unset unless restartPolicy is Always
    gateOn: PodLifecycleSleepAction
    gateOff: ContainerStopSignals
    accept: [{lifecycle: null}]
    reject: [{lifecycle: {}}, {lifecycle: {preStop: {exec: {command: [sync]}}}}]
