# Upstream: pkg/apis/core/validation/validation.go: validateProbe, validateLifecycle, validateHandler
# Probes, lifecycle hooks and the actions that they run.
version: 1
topic: probe
type: core.v1.Probe
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.containers[].livenessProbe
with: {tcpSocket: {port: 80}}
fields:
  initialDelaySeconds: {minimum: 0}
  timeoutSeconds: {minimum: 0}
  periodSeconds: {minimum: 0}
  successThreshold: {minimum: 0}
  failureThreshold: {minimum: 0}
  terminationGracePeriodSeconds: {minimum: 1, gateOn: ProbeTerminationGracePeriod}
rules:
  - id: probe/one-handler
    exactlyOneOf: [exec, httpGet, tcpSocket, grpc]
    accept: [{tcpSocket: null, grpc: {port: 80}}]
    reject: [{tcpSocket: null}, {httpGet: {port: 80}}]
---
type: core.v1.Container
path: [livenessProbe, startupProbe]
at: spec.containers[].startupProbe
with: {tcpSocket: {port: 80}}
fields:
  successThreshold: {maximum: 1}
---
type: core.v1.Container
path: readinessProbe
at: spec.containers[].readinessProbe
with: {tcpSocket: {port: 80}}
fields:
  terminationGracePeriodSeconds: {forbidden: true, message: unset in a readinessProbe, reject: [5]}
---
topic: lifecycle
type: core.v1.LifecycleHandler
at: spec.containers[].lifecycle.preStop
with: {exec: {command: [sync]}}
fields:
  sleep: {dropped: true, gateOff: PodLifecycleSleepAction, until: "1.29"}
  tcpSocket: {deprecated: "The hook fails when it runs. Use exec, httpGet or sleep."}
rules:
  - id: lifecycle/one-handler
    exactlyOneOf: [exec, httpGet, tcpSocket, sleep]
    gateOn: PodLifecycleSleepAction
    accept: [{exec: null, httpGet: {port: 80}}]
    reject: [{exec: null}, {httpGet: {port: 80}}]
---
topic: probe
type: core.v1.ExecAction
at: spec.containers[].livenessProbe.exec
with: {command: [check]}
fields:
  command: {required: true}
---
type: core.v1.HTTPGetAction
at: spec.containers[].livenessProbe.httpGet
with: {port: 80, httpHeaders: [{name: Accept}]}
fields:
  port: {required: true, format: port-number-or-name}
  scheme: {default: HTTP, enum: [HTTP, HTTPS]}
  httpHeaders[].name:
    - {required: true}
    - {pattern: "^[-A-Za-z0-9]+$", message: "letters, digits and dashes", accept: [X-Probe], reject: [X_Probe, "Host:"]}
---
type: core.v1.TCPSocketAction
at: spec.containers[].livenessProbe.tcpSocket
with: {port: 80}
fields:
  port: {required: true, format: port-number-or-name}
---
type: core.v1.GRPCAction
at: spec.containers[].livenessProbe.grpc
with: {port: 80}
fields:
  port: {required: true, minimum: 1, maximum: 65535}
---
topic: lifecycle
type: core.v1.SleepAction
at: spec.containers[].lifecycle.preStop.sleep
with: {seconds: 5}
fields:
  seconds:
    - {required: true, minimum: 1, gateOn: PodLifecycleSleepAction, gateOff: PodLifecycleSleepActionAllowZero, onUpdate: ratchet}
    - {minimum: 0, gateOn: [PodLifecycleSleepAction, PodLifecycleSleepActionAllowZero]}
---
type: core.v1.PodSpec
gateOn: PodLifecycleSleepAction
rules:
  - id: lifecycle/sleep-within-grace
    rule: >-
      (self.containers + self.initContainers).all(c, [c.lifecycle.preStop, c.lifecycle.postStart].all(hook,
        !has(hook.sleep) || hook.sleep.seconds <= self.terminationGracePeriodSeconds))
    field: terminationGracePeriodSeconds
    message: must cover the longest sleep hook; the default is 30
    inexpressible: compares two numbers
    spotChecks: 1
    formerly: lifecycle/sleep-within-default-grace
    with: {containers: [{name: app, image: app, lifecycle: {preStop: {sleep: {seconds: 6}}}}]}
    accept: [{terminationGracePeriodSeconds: 6}]
    reject: [{terminationGracePeriodSeconds: 5}]
