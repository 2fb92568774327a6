# Upstream: pkg/apis/resource/validation/validation_resourcepoolstatusrequest.go: ValidateResourcePoolStatusRequest
# Upstream: staging/src/k8s.io/apimachinery/pkg/api/validate/strfmt.go: LongNameCaseless
version: 1
topic: pool-status-request
type: resource.*.ResourcePoolStatusRequestSpec
since: "1.36"
sample:
  apiVersion: resource.k8s.io/v1alpha3
  kind: ResourcePoolStatusRequest
  metadata: {name: gpus}
  spec: {driver: gpu.example.com}
fields:
  driver:
    pattern: ^[A-Za-z0-9]+((-+|\.)[A-Za-z0-9]+)*$
    maxLength: 253
    message: at most 253 letters, digits, and inner dashes and dots
    accept: [GPU.example.com]
    reject: [a_b, example.com/gpu, a..b]
