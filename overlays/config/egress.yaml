# Upstream: staging/src/k8s.io/apiserver/pkg/server/egressselector/config.go: ValidateEgressSelectorConfiguration
version: 1
topic: egress
type: io.k8s.config.apiserver.*.Connection
sample:
  apiVersion: apiserver.k8s.io/v1beta1
  kind: EgressSelectorConfiguration
  egressSelections: [{name: cluster, connection: {proxyProtocol: GRPC, transport: {uds: {udsName: /dev/null/proxy}}}}]
fields:
  proxyProtocol: {required: true, enum: [HTTPConnect, GRPC, Direct], accept: [HTTPConnect, GRPC]}
  transport.uds.udsName: {required: true}
rules:
  - id: egress/transport
    rule: (self.proxyProtocol == 'Direct') != has(self.transport)
    field: transport
    message: must be set unless proxyProtocol is Direct, and only then
    accept: [{proxyProtocol: Direct, transport: null}]
    reject: [{proxyProtocol: Direct}, {transport: null}]
---
type: io.k8s.config.apiserver.*.EgressSelection
fields:
  name: {required: true, accept: [cluster]}
  connection: {required: true}
