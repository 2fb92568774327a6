# Upstream: pkg/apis/core/validation/validation.go: validateContainerPorts, validateHTTPGetAction, validateOS
# Meanings of values that several types share, or whose enums are generated.
version: 1
type: [core.v1.ContainerPort, core.v1.EndpointPort, core.v1.ServicePort, discovery.v1.EndpointPort, networking.v1.NetworkPolicyPort]
fields:
  protocol:
    meanings:
      TCP: a reliable stream, as HTTP and gRPC use
      UDP: single datagrams, as DNS and QUIC use
      SCTP: reliable messages; the network plugin must support it
---
type: core.v1.HTTPGetAction
fields:
  scheme: {meanings: {HTTP: plain text, HTTPS: "TLS, without checking the certificate"}}
---
type: core.v1.ServiceSpec
fields:
  ipFamilies[]: {meanings: {IPv4: an address such as 10.0.0.1, IPv6: "an address such as fd00::1"}}
---
type: core.v1.PodOS
fields:
  name: {meanings: {linux: rules out the Windows options, windows: rules out the Linux security options}}
---
type: core.v1.ContainerResizePolicy
fields:
  resourceName: {meanings: {cpu: when the CPU is resized, memory: when the memory is resized}}
---
type: resource.*.DeviceTaint
fields:
  effect: {meanings: {NoSchedule: new pods do not get the device, NoExecute: pods that use it are evicted too}}
