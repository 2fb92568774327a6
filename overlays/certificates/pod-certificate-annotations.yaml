# Upstream: pkg/apis/core/validation/validation.go: ValidateUserAnnotations
version: 1
topic: pod-certificate-request
type: certificates.*.PodCertificateRequestSpec
path: unverifiedUserAnnotations
since: "1.35"
sample:
  apiVersion: certificates.k8s.io/v1beta1
  kind: PodCertificateRequest
  metadata: {name: web}
  spec:
    signerName: example.com/signer
    podName: web
    podUID: u1
    serviceAccountName: web
    serviceAccountUID: u2
    nodeName: node-1
    nodeUID: u3
    pkixPublicKey: MCowBQYDK2VwAyEA+H/crt5ToY1r14m1d6vXtTF1a69YbTO731q/8Adav3Q=
    proofOfPossession: oG54U8HbyxvDmLIN7MrAsu3M/cWqRlcfG6eTvtnSikTOxZm/6VNMIYgZ2cyhl8xbLP/zMA8Y8GlAlq0Xz74FBw==
    unverifiedUserAnnotations: {example.com/team: web}
use: [annotations]
rules:
  - id: pod-certificate-request/annotation-prefix
    rule: self.all(k, k.contains('/'))
    message: a map whose keys have a prefix, as in example.com/name
    accept: [{Example.com/Name: a}]
    reject: [{team: web}]
