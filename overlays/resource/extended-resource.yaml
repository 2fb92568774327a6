# Upstream: pkg/apis/resource/validation/validation.go: validateDeviceClassSpec
# Upstream: pkg/apis/core/v1/helper/helpers.go: IsExtendedResourceName
version: 1
topic: device-class
formats:
  # A quota must be able to name the resource as requests.NAME.
  device-resource-name:
    pattern: ^(?&dns-subdomain)/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
    notPattern: kubernetes\.io/|^requests\.|^[^/]{245}
    message: a name with a lower-case domain other than kubernetes.io, as in example.com/gpu
    accept: [example.com/gpu, a/B_c]
    reject: [gpu, Example.com/gpu, kubernetes.io/gpu, a.kubernetes.io/gpu, requests.example.com/gpu, example.com/, ""]
---
type: resource.*.DeviceClassSpec
gateOn: DRAExtendedResource
sample: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}
fields:
  extendedResourceName: {format: device-resource-name}
