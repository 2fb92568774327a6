# Upstream: pkg/apis/certificates/validation/validation.go: ValidatePodCertificateRequestCreate, validateStubPKCS10Request
# From 1.36 a signing request may take the place of a public key and its proof. v1 has only that form.
version: 1
topic: pod-certificate-request
type: certificates.v1beta1.PodCertificateRequestSpec
since: "1.36"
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
    stubPKCS10Request: MH8wMwIBADAAMCowBQYDK2VwAyEAI9cEzcLXD06MhKOA1kylfmS0dpe0Nhk5k6LI10ILx+mgADAFBgMrZXADQQApWP5jHCZf1NaBfaP/TamH/ublYokP9vzpPaEJbgcX703kjpStGGkgBEU8I2aM0rMfvfi5kczm2VXRuCB4P7YA
rules:
  - id: pod-certificate-request/one-key-form
    rule: >-
      has(self.stubPKCS10Request) ? !has(self.pkixPublicKey) && !has(self.proofOfPossession)
      : has(self.pkixPublicKey) && has(self.proofOfPossession)
    field: stubPKCS10Request
    message: either this field, or both pkixPublicKey and proofOfPossession
    inexpressible: the server also parses the request or the key, and verifies its signature
    accept:
      - {}
      - stubPKCS10Request: null
        pkixPublicKey: &key MCowBQYDK2VwAyEA+H/crt5ToY1r14m1d6vXtTF1a69YbTO731q/8Adav3Q=
        proofOfPossession: oG54U8HbyxvDmLIN7MrAsu3M/cWqRlcfG6eTvtnSikTOxZm/6VNMIYgZ2cyhl8xbLP/zMA8Y8GlAlq0Xz74FBw==
    reject: [{stubPKCS10Request: null}, {pkixPublicKey: *key}, {stubPKCS10Request: null, pkixPublicKey: *key}]
---
type: certificates.v1.PodCertificateRequestSpec
since: "1.37"
given: {apiVersion: certificates.k8s.io/v1}
fields:
  maxExpirationSeconds: {pointer: true}
  stubPKCS10Request: {required: true, inexpressible: the server parses the request and verifies its signature}
---
kind: certificates.k8s.io/v1/PodCertificateRequest
since: "1.37"
fields:
  metadata: {pointer: false}
  spec: {pointer: false}
