# Upstream: pkg/apis/resource/validation/validation.go: validateDeviceDerivedAttributes, isAttributeUsedByConstraint
# In v1beta1 a request has the fields of `exactly` itself.
version: 1
topic: derived-attribute
type: [resource.*.ExactDeviceRequest, resource.*.DeviceSubRequest, resource.v1beta1.DeviceRequest]
since: "1.37"
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: gpu}
  spec:
    devices:
      requests:
        - name: gpu
          exactly: {deviceClassName: gpu, derivedAttributes: [{name: derived/numa, expression: device.driver}]}
      constraints: [{matchAttribute: derived/numa}]
fields:
  derivedAttributes:
    - {dropped: true, gateOff: DRADerivedAttributes}
    - {maxItems: 32, unique: [name], gateOn: DRADerivedAttributes, accept: [[]]}
---
type: resource.*.DeviceDerivedAttribute
gateOn: DRADerivedAttributes
fields:
  name: {required: true, format: qualified-device-attribute-name, accept: [derived/numa]}
  expression:
    required: true
    maxLength: 10240
    inexpressible: counts characters where the server counts bytes
    accept: [device.driver]
rules:
  - id: derived-attribute/compiles
    leftToServer: checks the types in CEL
    field: expression
    message: a CEL expression over device that compiles
    accept: [{expression: device.driver}]
    reject: [{expression: device.driver + 1}]
---
type: resource.*.DeviceClaim
gateOn: DRADerivedAttributes
rules:
  - id: derived-attribute/used
    rule: >-
      self.requests.all(r,
      (r.exactly.derivedAttributes + r.derivedAttributes).all(a, self.constraints.exists(c,
      a.name in [c.matchAttribute, c.distinctAttribute] && (!has(c.requests) || r.name in c.requests))) &&
      r.firstAvailable.all(s, s.derivedAttributes.all(a, self.constraints.exists(c,
      a.name in [c.matchAttribute, c.distinctAttribute] &&
      (!has(c.requests) || r.name in c.requests || r.name + '/' + s.name in c.requests)))))
    field: constraints
    message: a list that names each derived attribute, for the request that defines it
    inexpressible: looks names up in another list
    accept: [{}, {constraints: [{matchAttribute: derived/numa, requests: [gpu]}]}]
    reject: [{constraints: null}, {constraints: [{matchAttribute: derived/socket}]}]
