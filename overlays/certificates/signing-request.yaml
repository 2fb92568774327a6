# Upstream: pkg/apis/certificates/validation/validation.go: validateCertificateSigningRequest, validateCSR
# Upstream: pkg/apis/core/validation/names.go: ValidateSignerName
version: 1
topic: csr
formats:
  signer-name:
    pattern: ^(?&dns-label)(\.(?&dns-label))+/(?&dns-subdomain)$
    notPattern: ^[^/]{254}|[^./]{64}.*/|[^./]{254}
    maxLength: 571
    message: a lower-case domain with a dot in it, one slash and a name, as in example.com/signer
    accept: [example.com/signer, a.b/c.d-e]
    reject: [example.com, example/signer, example.com/, example.com/a/b, example.com/Signer, example.com/a..b, ""]
---
type: certificates.v1.CertificateSigningRequestSpec
sample:
  apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  metadata: {name: web}
  spec:
    signerName: example.com/signer
    usages: [client auth]
    request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dBMVVFQXd3QllUQXFNQVVHQXl0bGNBTWhBUGgvM0s3ZVU2R05hOWVKdFhlcgoxN1V4ZFd1dldHMHp1OTlhdi9BSFdyOTBvQUF3QlFZREsyVndBMEVBczdTYW5URzEzK21ZTXB3RE5mMGR1bXBZClNPWDU3UlpYaGFnYlVCeWpVTmhndDNiM0dteEZoOXZpd0VMd2xRcmoxZmlEano5c3llNW9RVDlmTE5nUENnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
fields:
  request:
    required: true
    # Text may come before the PEM block, so its first line can lie at any of base64's three offsets.
    # Base64 that is broken into lines is let through.
    pattern: QkVHSU4gQ0VSVElGSUNBVEUgUkVRVUVT|RUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNU|R0lOIENFUlRJRklDQVRFIFJFUVVF|[\r\n][A-Za-z0-9+/]
    message: the base64 of a PEM block that begins with BEGIN CERTIFICATE REQUEST
    partOf: csr/request-signed
    accept:
      - Ci0tLS0tQkVHSU4gQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCk1JR0xNRDhDQVFBd0RERUtNQWdHQTFVRUF3d0JZVEFxTUFVR0F5dGxjQU1oQVBoLzNLN2VVNkdOYTllSnRYZXIKMTdVeGRXdXZXRzB6dTk5YXYvQUhXcjkwb0FBd0JRWURLMlZ3QTBFQXM3U2FuVEcxMyttWU1wd0ROZjBkdW1wWQpTT1g1N1JaWGhhZ2JVQnlqVU5oZ3QzYjNHbXhGaDl2aXdFTHdsUXJqMWZpRGp6OXN5ZTVvUVQ5ZkxOZ1BDZz09Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
    reject: [aGVsbG8=]
  signerName:
    - required: true
      format: signer-name
      meanings:
        kubernetes.io/kube-apiserver-client: client certificates that the API server trusts
        kubernetes.io/kube-apiserver-client-kubelet: a kubelet's client certificate
        kubernetes.io/kubelet-serving: a kubelet's serving certificate
    - id: csr/legacy-signer
      notPattern: ^kubernetes\.io/legacy-unknown$
      message: a signer other than kubernetes.io/legacy-unknown
      accept: [kubernetes.io/kubelet-serving]
      reject: [kubernetes.io/legacy-unknown]
  expirationSeconds: {minimum: 600}
  usages: {required: true, unique: true}
  usages[]:
    enum:
      - any
      - cert sign
      - client auth
      - code signing
      - content commitment
      - crl sign
      - data encipherment
      - decipher only
      - digital signature
      - email protection
      - encipher only
      - ipsec end system
      - ipsec tunnel
      - ipsec user
      - key agreement
      - key encipherment
      - microsoft sgc
      - netscape sgc
      - ocsp signing
      - s/mime
      - server auth
      - signing
      - timestamping
rules:
  - id: csr/request-signed
    leftToServer: parses the request and verifies its signature
    field: request
    message: a PKCS#10 request with a valid signature
    accept: [{}]
    reject: [{request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K}]
