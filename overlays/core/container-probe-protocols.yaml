# Upstream: pkg/apis/core/validation/validation.go: validateHTTPGetAction, validateGRPCAction
# The protocols that probes and hooks may speak.
version: 1
topic: probe
type: core.v1.HTTPGetAction
gateOn: H2CContainerProbe
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.containers[].livenessProbe.httpGet
with: {port: 80}
fields:
  protocol: {enum: {HTTP1: HTTP/1.1, HTTP2: HTTP/2 without TLS}}
rules:
  - id: probe/http2-without-tls
    rule: self.protocol != 'HTTP2' || self.scheme != 'HTTPS'
    field: scheme
    message: HTTP or unset when protocol is HTTP2
    accept: [{protocol: HTTP2, scheme: HTTP}, {protocol: HTTP1, scheme: HTTPS}]
    reject: [{protocol: HTTP2, scheme: HTTPS}]
  - id: probe/http2-without-host
    rule: self.protocol != 'HTTP2' || !has(self.host)
    field: host
    message: unset when protocol is HTTP2
    accept: [{protocol: HTTP2, host: ""}, {protocol: HTTP1, host: web.example}]
    reject: [{protocol: HTTP2, host: web.example}]
---
type: core.v1.GRPCAction
gateOn: GRPCContainerProbeTLS
at: spec.containers[].livenessProbe.grpc
with: {port: 80}
fields:
  mode: {enum: {Plaintext: connect without TLS, TLS: connect with TLS and take any certificate}}
