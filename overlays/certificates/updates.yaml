# Upstream: pkg/apis/certificates/validation/validation.go: ValidateClusterTrustBundleUpdate, ValidatePodCertificateRequestUpdate
# Upstream: pkg/registry/certificates/certificates/strategy.go: PrepareForUpdate
version: 1
topic: csr
kind: certificates.k8s.io/v1/CertificateSigningRequest
sample:
  apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  metadata: {name: web}
  spec:
    signerName: example.com/signer
    usages: [client auth]
    request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dBMVVFQXd3QllUQXFNQVVHQXl0bGNBTWhBUGgvM0s3ZVU2R05hOWVKdFhlcgoxN1V4ZFd1dldHMHp1OTlhdi9BSFdyOTBvQUF3QlFZREsyVndBMEVBczdTYW5URzEzK21ZTXB3RE5mMGR1bXBZClNPWDU3UlpYaGFnYlVCeWpVTmhndDNiM0dteEZoOXZpd0VMd2xRcmoxZmlEano5c3llNW9RVDlmTE5nUENnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
fields:
  # The server keeps the stored spec, and says nothing.
  spec: {uncheckedOnUpdate: true, accept: [{signerName: Not read}]}
---
topic: trust-bundle
kind: certificates.k8s.io/ClusterTrustBundle
sample:
  apiVersion: certificates.k8s.io/v1beta1
  kind: ClusterTrustBundle
  metadata: {name: "example.com:signer:roots"}
  spec:
    signerName: example.com/signer
    trustBundle: |
      -----BEGIN CERTIFICATE-----
      MIHuMIGhoAMCAQICFH4XKrVm/S+BX7b+9/D6YcvaLYU5MAUGAytlcDAMMQowCAYD
      VQQDDAFhMCAXDTI2MTIyNTEyMjI1OFoYDzIxMjYxMjAxMTIyMjU4WjAMMQowCAYD
      VQQDDAFhMCowBQYDK2VwAyEA+H/crt5ToY1r14m1d6vXtTF1a69YbTO731q/8Ada
      v3SjEzARMA8GA1UdEwEB/wQFMAMBAf8wBQYDK2VwA0EAEyPIdyfQrwXyssVTK4j6
      Fy1Ux6fcToYwqPlXtFPEWr7gSuGG2MNu+iE0TfPNzzdTmjIvvmPYfwDIE6DOowm3
      CQ==
      -----END CERTIFICATE-----
fields:
  spec.signerName: {immutable: true, reject: [example.com/other]}
---
topic: pod-certificate-request
kind: certificates.k8s.io/PodCertificateRequest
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
    pkixPublicKey: MCowBQYDK2VwAyEA+H/crt5ToY1r14m1d6vXtTF1a69YbTO731q/8Adav3Q=
    proofOfPossession: oG54U8HbyxvDmLIN7MrAsu3M/cWqRlcfG6eTvtnSikTOxZm/6VNMIYgZ2cyhl8xbLP/zMA8Y8GlAlq0Xz74FBw==
fields:
  spec: {immutable: true, reject: [{signerName: example.com/other}]}
