# Upstream: pkg/apis/discovery/validation/validation.go: ValidateEndpointSliceUpdate
version: 1
topic: endpoint-slice
kind: discovery.k8s.io/EndpointSlice
sample: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: web}, addressType: IPv4}
fields:
  addressType: {immutable: true, reject: [IPv6]}
  endpoints: {onUpdate: ratchet, since: "1.33"}
