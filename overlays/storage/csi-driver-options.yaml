# Upstream: pkg/apis/storage/validation/validation.go:
#   validateNodeAllocatableUpdatePeriodSeconds, validateServiceAccountTokenInSecrets
version: 1
topic: csi-driver
type: storage.v1.CSIDriverSpec
sample: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: csi.example.com}, spec: {}}
fields:
  nodeAllocatableUpdatePeriodSeconds: {minimum: 10, gateOn: MutableCSINodeAllocatableCount}
rules:
  - id: csi-driver/secrets-need-tokens
    rule: "!has(self.serviceAccountTokenInSecrets) || has(self.tokenRequests)"
    gateOn: CSIServiceAccountTokenSecrets
    field: serviceAccountTokenInSecrets
    message: unset without tokenRequests
    accept: [{serviceAccountTokenInSecrets: true, tokenRequests: [{audience: a}]}]
    reject: [{serviceAccountTokenInSecrets: true}, {serviceAccountTokenInSecrets: false, tokenRequests: []}]
