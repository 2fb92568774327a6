# Upstream: pkg/apis/certificates/validation/validation.go: ValidatePodCertificateRequestCreate
version: 1
topic: pod-certificate-request
type: certificates.*.PodCertificateRequestSpec
sample:
  apiVersion: certificates.k8s.io/v1alpha1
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
    pkixPublicKey: &key MCowBQYDK2VwAyEA+H/crt5ToY1r14m1d6vXtTF1a69YbTO731q/8Adav3Q=
    proofOfPossession: &proof oG54U8HbyxvDmLIN7MrAsu3M/cWqRlcfG6eTvtnSikTOxZm/6VNMIYgZ2cyhl8xbLP/zMA8Y8GlAlq0Xz74FBw==
fields:
  signerName: {required: true, format: signer-name}
  podName: {required: true, format: dns-subdomain}
  podUID: {required: true, maxLength: 128, accept: [u1], inexpressible: counts characters where the server counts bytes}
  serviceAccountName: {required: true, format: dns-subdomain}
  serviceAccountUID: {required: true, maxLength: 128, inexpressible: counts characters where the server counts bytes}
  nodeName: {required: true, format: dns-subdomain}
  nodeUID: {required: true, maxLength: 128, inexpressible: counts characters where the server counts bytes}
  maxExpirationSeconds: {default: 86400, minimum: 3600, maximum: 7862400}
  pkixPublicKey:
    - {required: true, until: "1.35", accept: [*key]}
    - {deprecated: use stubPKCS10Request, since: "1.36"}
  proofOfPossession:
    - {required: true, until: "1.35", accept: [*proof]}
    - {deprecated: use stubPKCS10Request, since: "1.36"}
rules:
  - id: pod-certificate-request/built-in-signer-lifetime
    rule: "!self.signerName.matches('^([^/]*[.])?kubernetes[.]io/') || self.maxExpirationSeconds <= 86400"
    field: maxExpirationSeconds
    message: at most 86400 for a kubernetes.io signer
    accept: [{signerName: kubernetes.io/pod, maxExpirationSeconds: 86400}, {maxExpirationSeconds: 86401}]
    reject: [{signerName: kubernetes.io/pod, maxExpirationSeconds: 86401}]
  - id: pod-certificate-request/proof
    until: "1.35"
    leftToServer: parses a key and verifies a signature
    field: proofOfPossession
    message: a signature of podUID by the Ed25519, ECDSA or RSA key in pkixPublicKey
    accept: [{}]
    reject: [{podUID: other}]
---
kind: certificates.k8s.io/PodCertificateRequest
path: metadata
use: [subdomain-name]
