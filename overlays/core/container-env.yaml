# Upstream: pkg/apis/core/validation/validation.go: ValidateEnv, validateEnvVarValueFrom, ValidateEnvFrom
version: 1
topic: env
formats:
  env-name-strict:
    pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
    notPattern: ^\.$|^\.\.
    message: letters, digits and - _ . that is not . and starts with neither a digit nor ..
    accept: [A_1, a.b-c, .a]
    reject: [1A, a b, a=b, ., ..a]
  env-name:
    pattern: ^[ -<>-~]+$
    message: printable ASCII without =
    accept: [A_1, 1A, a b, "a:b", ..]
    reject: [a=b, é, "a\tb"]
  # The server lower-cases an annotation's key first, which turns U+0130 and U+212A into i and k.
  env-field-path:
    pattern: '^(metadata\.(name|namespace|uid)|spec\.(nodeName|host|serviceAccountName)|status\.(host|pod)IPs?|metadata\.labels\[''([a-z0-9]+((-+|\.)[a-z0-9]+)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?''\]|metadata\.annotations\[''([A-Za-z0-9\x{130}\x{212A}]+((-+|\.)[A-Za-z0-9\x{130}\x{212A}]+)*/)?[A-Za-z0-9\x{130}\x{212A}]([-A-Za-z0-9_.\x{130}\x{212A}]{0,61}[A-Za-z0-9\x{130}\x{212A}])?''\])$'
    notPattern: "'[^/]{254}"
    message: metadata.name, .namespace, .uid, .labels['KEY'] or .annotations['KEY'], spec.nodeName or .serviceAccountName, or status.hostIP(s) or .podIP(s)
    accept: [metadata.name, metadata.uid, spec.host, status.podIPs, "metadata.labels['example.com/App']", "metadata.annotations['Example.com/a']"]
    reject: [metadata.labels, status.phase, spec.restartPolicy, 'metadata.labels["app"]', "metadata.labels['Example.com/a']", "metadata.labels['']", "metadata.name['a']"]
  container-resource-field:
    pattern: ^(limits|requests)\.((cpu|memory|ephemeral-storage)$|hugepages-)
    message: limits. or requests. followed by cpu, memory, ephemeral-storage or hugepages-SIZE
    accept: [limits.cpu, requests.memory, limits.ephemeral-storage, requests.hugepages-2Mi]
    reject: [cpu, limits.storage, limits.example.com/gpu]
  # The server compares a divisor's canonical form, which has endless spellings. Only plain ones are refused.
  plain-divisor:
    pattern: ^-?([1-9][0-9]{0,11}|[0-9]\.[0-9]?[1-9])([mkMGTPE]|[KMGTPE]i)?$|^[1-9]e[0-9]$
    message: a number and a unit
    accept: ["1", 10m, 1.5Gi]
    reject: ["0", "1.0", "0.001"]
---
type: core.v1.EnvVar
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.containers[].env[]
with: {name: MODE}
fields:
  name:
    - {required: true}
    - {format: env-name-strict, gateOff: RelaxedEnvironmentVariableValidation, onUpdate: ratchet}
    - {format: env-name, gateOn: RelaxedEnvironmentVariableValidation}
rules:
  - id: env/value-or-source
    atMostOneOf: [value, valueFrom]
    with: {valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    accept: [{value: ""}]
    reject: [{value: fast}]
---
type: core.v1.EnvVarSource
given: {spec: {containers: [{name: app, image: app, env: [{name: MODE}]}]}}
at: spec.containers[].env[].valueFrom
with: {fieldRef: {fieldPath: metadata.name}}
fields:
  fileKeyRef: {dropped: true, gateOff: EnvFiles}
  fieldRef.fieldPath: {format: env-field-path}
rules:
  - id: env/one-source
    exactlyOneOf: [fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef]
    accept: [{fieldRef: null, secretKeyRef: {name: db, key: password}}]
    reject: [{fieldRef: null}, {secretKeyRef: {name: db, key: password}}]
  - id: env/no-host-ips
    rule: self.fieldRef.fieldPath != 'status.hostIPs'
    field: fieldRef
    message: status.hostIP, since this release has no status.hostIPs
    onUpdate: ratchet
    gateOff: PodHostIPs
    accept: [{fieldRef: {fieldPath: status.hostIP}}]
    reject: [{fieldRef: {fieldPath: status.hostIPs}}]
---
type: core.v1.ObjectFieldSelector
given: {spec: {containers: [{name: app, image: app, env: [{name: MODE}]}]}}
at: spec.containers[].env[].valueFrom.fieldRef
with: {fieldPath: metadata.name}
fields:
  apiVersion: {default: v1, enum: [v1]}
  fieldPath: {required: true}
---
type: core.v1.ResourceFieldSelector
given: {spec: {containers: [{name: app, image: app, env: [{name: MODE}]}]}}
at: spec.containers[].env[].valueFrom.resourceFieldRef
with: {resource: limits.cpu}
fields:
  resource: {required: true, format: container-resource-field}
rules:
  - id: env/cpu-divisor
    rule: >-
      !has(self.divisor) || !(self.resource in ['limits.cpu', 'requests.cpu']) || (type(self.divisor) == string
        ? !self.divisor.is('plain-divisor') || self.divisor.matches('^(1m?|1000m|1(000)+[TPE])$')
        : self.divisor in [0, 0.001, 1])
    field: divisor
    message: 1 or 1m for cpu
    inexpressible: compares a canonical form; only plain spellings are caught, so "2.0" passes
    accept: [{divisor: 1m}, {divisor: 1}, {divisor: "0"}, {divisor: 1000m}, {divisor: 0.001}, {divisor: "1.0"}]
    reject: [{divisor: 100m}, {divisor: 2}, {divisor: 1Mi}, {divisor: "0.5"}, {divisor: "-1"}]
  - id: env/bytes-divisor
    rule: >-
      !has(self.divisor) || self.resource in ['limits.cpu', 'requests.cpu'] || (type(self.divisor) == string
        ? !self.divisor.is('plain-divisor') ||
          self.divisor.matches('^(1(000)*[kMGTPE]?|1(000)+m|(1|1024|1048576|1073741824)[KMGTPE]i)$')
        : self.divisor in [0, 1, 1000, 1000000, 1000000000, 1000000000000, 1000000000000000, 1000000000000000000])
    field: divisor
    message: 1 or one of a unit, such as 1k, 1Mi or 1Gi
    inexpressible: compares a canonical form; only plain spellings are caught, so "2.0" passes
    with: {resource: limits.memory}
    accept: [{divisor: 1Mi}, {divisor: 1}, {divisor: 1000}, {divisor: 1024Ki}, {divisor: 1000m}, {divisor: 0}]
    reject: [{divisor: 1m}, {divisor: 1024}, {divisor: 2Mi}, {divisor: "1e3"}, {resource: limits.hugepages-2Mi, divisor: 2Mi}]
---
type: [core.v1.ConfigMapKeySelector, core.v1.SecretKeySelector]
given: {spec: {containers: [{name: app, image: app, env: [{name: MODE}]}]}}
at: spec.containers[].env[].valueFrom.secretKeyRef
with: {name: db, key: password}
fields:
  name: {required: true, format: dns-subdomain}
  key: {required: true, format: config-key}
---
topic: env-from
type: core.v1.EnvFromSource
at: spec.containers[].envFrom[]
with: {configMapRef: {name: settings}}
fields:
  prefix:
    - {format: env-name-strict, gateOff: RelaxedEnvironmentVariableValidation, onUpdate: ratchet}
    - {format: env-name, gateOn: RelaxedEnvironmentVariableValidation}
rules:
  - id: env-from/one-source
    exactlyOneOf: [configMapRef, secretRef]
    accept: [{configMapRef: null, secretRef: {name: db}}]
    reject: [{configMapRef: null}, {secretRef: {name: db}}]
---
# The server checks these names as it checks a generateName, so they may end in a dash.
type: [core.v1.ConfigMapEnvSource, core.v1.SecretEnvSource]
at: spec.containers[].envFrom[].secretRef
with: {name: db}
fields:
  name: {required: true, format: dns-subdomain-prefix}
