# Upstream: pkg/api/pod/warnings.go: warningsForPodSpecAndMeta
# Variables and ports that clash, and amounts of memory that are no whole number of bytes.
version: 1
topic: warning
define: container-warnings
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec
fields:
  containers[].env: {use: [env-warnings]}
  containers[].resources.limits: {use: [whole-bytes]}
  containers[].resources.requests: {use: [whole-bytes]}
  initContainers[].env: {use: [env-warnings]}
  initContainers[].resources.limits: {use: [whole-bytes]}
  initContainers[].resources.requests: {use: [whole-bytes]}
rules:
  # Within one container this is refused.
  - id: warning/repeated-port-name
    severity: warning
    rule: >-
      size(self.initContainers) + size(self.containers) < 2 ||
      cel.bind(containers, self.initContainers + self.containers, containers.all(i, c, c.ports.all(p, !has(p.name) ||
        !containers.exists(j, earlier, j < i && earlier.ports.exists(q, q.name == p.name)))))
    message: needs a name that no port of an earlier container has, since a Service finds only the first
    since: "1.33"
    with: {initContainers: [{name: init, image: app, ports: [{name: http, containerPort: 81}]}]}
    accept: [{containers: [{name: app, image: app, ports: [{name: web, containerPort: 80}]}]}]
    reject: [{containers: [{name: app, image: app, ports: [{name: http, containerPort: 80}]}]}]
---
define: whole-bytes
at: spec.containers[].resources.limits
rules:
  - id: warning/fractional-bytes
    severity: warning
    rule: self.all(k, k != 'memory' && k != 'ephemeral-storage' || quantity(self[k]).isInteger())
    message: a whole number of bytes; m means thousandths, and M or Mi megabytes
    accept: [{memory: 400Mi, cpu: 400m}, {memory: 1.5Gi}, {memory: 2000m}, {ephemeral-storage: 1.1G}]
    reject: [{memory: 400m}, {memory: 1.1Gi}, {memory: 0.5}, {ephemeral-storage: 1500m}]
---
# isDistinct spares most lists the search, which finds every repeat.
define: env-warnings
at: spec.containers[].env
rules:
  # A value may build on the earlier one.
  - id: warning/repeated-env
    severity: warning
    rule: >-
      isDistinct(self.map(e, e.name)) ? true : self.all(i, e,
        e.value.contains('$(' + e.name + ')') && e.value != '$(' + e.name + ')' ||
        !self.exists(j, earlier, j < i && earlier.name == e.name))
    message: needs a name that no earlier variable has, since the last value wins
    accept: [[{name: A}, {name: B}], [{name: A, value: a}, {name: A, value: $(A)b}]]
    reject:
      - [{name: A, value: a}, {name: B}, {name: A, value: b}]
      - [{name: A, value: a}, {name: A, value: $(A)}]
      - [{name: A, value: a}, {name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
  # The older releases warn of that too.
  - id: warning/extended-env
    severity: warning
    rule: >-
      self.all(i, e, !e.value.contains('$(' + e.name + ')') || e.value == '$(' + e.name + ')' ||
        !self.exists(j, earlier, j < i && earlier.name == e.name))
    message: needs a name that no earlier variable has; give the whole value in one
    until: "1.27"
    accept: [[{name: A, value: a}, {name: B, value: $(A)b}]]
    reject: [[{name: A, value: a}, {name: A, value: $(A)b}]]
---
# One port may stand twice if it goes to two host ports, or to two host addresses.
define: template-port-warnings
sample: {apiVersion: v1, kind: PodTemplate, metadata: {name: web}, template: {spec: {containers: [{name: app, image: app}]}}}
at: template.spec
since: "1.28"
rules:
  - id: warning/repeated-port
    severity: warning
    rule: >-
      cel.bind(ports, (self.initContainers + self.containers).map(c, c.ports).flatten(), size(ports) < 2 ||
        ports.all(i, p, !ports.exists(j, q, j < i && q.containerPort == p.containerPort && q.protocol == p.protocol &&
          (!has(p.hostPort) || !has(q.hostPort) ||
            p.hostPort == q.hostPort && (p.hostIP == q.hostIP || !has(p.hostIP) || !has(q.hostIP))))))
    message: needs a containerPort or a protocol that no earlier port has, since the containers of a pod share their ports
    accept:
      - containers: [{name: app, image: app, ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}]
      - containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 80, hostPort: 81}]}]
    reject:
      - containers: [{name: app, image: app, ports: [{containerPort: 80}, {containerPort: 80, protocol: TCP}]}]
      - containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 80}]}]
      - containers:
          - {name: app, image: app, ports: [{containerPort: 80, hostPort: 80}]}
          - {name: proxy, image: app, ports: [{containerPort: 80, hostPort: 80, hostIP: 192.0.2.1}]}
      - initContainers: [{name: init, image: app, ports: [{containerPort: 80}]}]
        containers: [{name: app, image: app, ports: [{containerPort: 80}]}]
  - id: warning/host-ip-without-port
    severity: warning
    rule: (self.initContainers + self.containers).all(c, c.ports.all(p, !has(p.hostIP) || has(p.hostPort)))
    message: needs a hostPort, without which hostIP does nothing
    accept: [{containers: [{name: app, image: app, ports: [{containerPort: 80, hostIP: 192.0.2.1, hostPort: 80}]}]}]
    reject: [{containers: [{name: app, image: app, ports: [{containerPort: 80, hostIP: 192.0.2.1}]}]}]
---
# The same, where the server has already given every port on the host network its containerPort as a hostPort.
define: pod-port-warnings
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec
since: "1.28"
rules:
  - id: warning/repeated-port
    severity: warning
    rule: >-
      cel.bind(ports, (self.initContainers + self.containers).map(c, c.ports).flatten(), size(ports) < 2 ||
        ports.all(i, p, !ports.exists(j, q, j < i && q.containerPort == p.containerPort && q.protocol == p.protocol &&
          (!self.hostNetwork && (!has(p.hostPort) || !has(q.hostPort)) ||
            (self.hostNetwork || p.hostPort == q.hostPort) && (p.hostIP == q.hostIP || !has(p.hostIP) || !has(q.hostIP))))))
    message: needs a containerPort or a protocol that no earlier port has, since the containers of a pod share their ports
    accept:
      - hostNetwork: true
        containers: [{name: app, image: app, ports: [{containerPort: 80, hostIP: 192.0.2.1}, {containerPort: 80, hostIP: 192.0.2.2}]}]
    reject:
      - containers: [{name: app, image: app, ports: [{containerPort: 80}, {containerPort: 80}]}]
      - hostNetwork: true
        containers: [{name: app, image: app, ports: [{containerPort: 80, hostIP: 192.0.2.1}, {containerPort: 80}]}]
  - id: warning/host-ip-without-port
    severity: warning
    rule: self.hostNetwork || (self.initContainers + self.containers).all(c, c.ports.all(p, !has(p.hostIP) || has(p.hostPort)))
    message: needs a hostPort, without which hostIP does nothing
    with: {containers: [{name: app, image: app, ports: [{containerPort: 80, hostIP: 192.0.2.1}]}]}
    accept: [{hostNetwork: true}]
    reject: [{}]
