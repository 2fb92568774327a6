# Upstream: pkg/apis/core/validation/validation.go: validateStopSignal, validateInitContainers
# The signal that stops a container.
version: 1
topic: stop-signal
type: core.v1.Lifecycle
gateOn: ContainerStopSignals
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec: {os: {name: linux}, containers: [{name: app, image: app, lifecycle: {stopSignal: SIGTERM}}]}
fields:
  stopSignal:
    enum: [SIGABRT, SIGALRM, SIGBUS, SIGCHLD, SIGCLD, SIGCONT, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGIO, SIGIOT, SIGKILL,
      SIGPIPE, SIGPOLL, SIGPROF, SIGPWR, SIGQUIT, SIGSEGV, SIGSTKFLT, SIGSTOP, SIGSYS, SIGTERM, SIGTRAP, SIGTSTP, SIGTTIN,
      SIGTTOU, SIGURG, SIGUSR1, SIGUSR2, SIGVTALRM, SIGWINCH, SIGXCPU, SIGXFSZ,
      SIGRTMIN, SIGRTMIN+1, SIGRTMIN+2, SIGRTMIN+3, SIGRTMIN+4, SIGRTMIN+5, SIGRTMIN+6, SIGRTMIN+7, SIGRTMIN+8,
      SIGRTMIN+9, SIGRTMIN+10, SIGRTMIN+11, SIGRTMIN+12, SIGRTMIN+13, SIGRTMIN+14, SIGRTMIN+15,
      SIGRTMAX-14, SIGRTMAX-13, SIGRTMAX-12, SIGRTMAX-11, SIGRTMAX-10, SIGRTMAX-9, SIGRTMAX-8, SIGRTMAX-7, SIGRTMAX-6,
      SIGRTMAX-5, SIGRTMAX-4, SIGRTMAX-3, SIGRTMAX-2, SIGRTMAX-1, SIGRTMAX]
---
type: core.v1.PodSpec
gateOn: ContainerStopSignals
rules:
  - id: stop-signal/needs-os
    rule: >-
      has(self.os) ||
      self.containers.all(c, !has(c.lifecycle.stopSignal)) && self.initContainers.all(c, !has(c.lifecycle.stopSignal))
    field: os
    message: needed when a container has a stopSignal
    accept: [{}]
    reject: [{os: null}]
  - id: stop-signal/windows-signals
    rule: >-
      self.os.name != 'windows' ||
      self.containers.all(c, c.lifecycle.stopSignal in ['', 'SIGKILL', 'SIGTERM']) &&
      self.initContainers.all(c, c.lifecycle.stopSignal in ['', 'SIGKILL', 'SIGTERM'])
    field: os
    message: linux when a stopSignal is other than SIGKILL and SIGTERM
    with: {os: {name: windows}}
    accept: [{}]
    reject: [{containers: [{name: app, image: app, lifecycle: {stopSignal: SIGHUP}}]}]
---
topic: init
type: core.v1.PodSpec
path: initContainers[]
gateOn: [ContainerStopSignals, PodLifecycleSleepAction]
at: spec.initContainers[]
with: {name: setup, image: app}
rules:
  - id: init/lifecycle-needs-sidecar
    rule: self.restartPolicy == 'Always' || !has(self.lifecycle)
    field: lifecycle
    message: unset unless restartPolicy is Always
    accept: [{restartPolicy: Always, lifecycle: {stopSignal: SIGTERM}}]
    reject: [{lifecycle: {}}, {lifecycle: {stopSignal: SIGTERM}}]
