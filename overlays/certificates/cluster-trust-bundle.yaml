# Upstream: pkg/apis/certificates/validation/validation.go: ValidateClusterTrustBundle, validateTrustBundle
version: 1
topic: trust-bundle
formats:
  signer-bundle-name:
    pattern: ^[^:]+:[^:]+:(?&dns-label)([.](?&dns-label))*$
    message: a signer's domain and name, then a lower-case name, joined by colons, as in example.com:signer:name
    accept: ["example.com:signer:roots", "example.com:signer:roots.v2"]
    reject: [roots, "example.com:roots", "example.com:signer:Roots", "example.com:signer:", ""]
---
kind: certificates.k8s.io/ClusterTrustBundle
sample:
  apiVersion: certificates.k8s.io/v1beta1
  kind: ClusterTrustBundle
  metadata: {name: roots}
  spec:
    trustBundle: &root |
      -----BEGIN CERTIFICATE-----
      MIHuMIGhoAMCAQICFH4XKrVm/S+BX7b+9/D6YcvaLYU5MAUGAytlcDAMMQowCAYD
      VQQDDAFhMCAXDTI2MTIyNTEyMjI1OFoYDzIxMjYxMjAxMTIyMjU4WjAMMQowCAYD
      VQQDDAFhMCowBQYDK2VwAyEA+H/crt5ToY1r14m1d6vXtTF1a69YbTO731q/8Ada
      v3SjEzARMA8GA1UdEwEB/wQFMAMBAf8wBQYDK2VwA0EAEyPIdyfQrwXyssVTK4j6
      Fy1Ux6fcToYwqPlXtFPEWr7gSuGG2MNu+iE0TfPNzzdTmjIvvmPYfwDIE6DOowm3
      CQ==
      -----END CERTIFICATE-----
fields:
  spec.trustBundle:
    required: true
    pattern: (^|\n)-----BEGIN CERTIFICATE-----
    message: one or more PEM blocks that begin with BEGIN CERTIFICATE
    partOf: trust-bundle/certificates
    accept: [*root]
    reject: [roots]
rules:
  - id: trust-bundle/signer-name
    rule: "!has(self.spec.signerName) || self.spec.signerName.is('signer-name')"
    field: spec
    message: given a signerName with a lower-case domain, one slash and a name, as in example.com/signer
    accept: [{metadata: {name: "example.com:signer:roots"}, spec: {signerName: example.com/signer}}]
    reject: [{metadata: {name: "example:signer:roots"}, spec: {signerName: example/signer}}]
  - id: trust-bundle/name-without-signer
    rule: has(self.spec.signerName) || !has(self.metadata.name) || self.metadata.name.is('dns-subdomain')
    field: metadata
    message: named with lower-case letters, digits, dashes and dots only, unless spec.signerName is set
    accept: [{metadata: {name: roots.v2}}]
    reject: [{metadata: {name: "example.com:signer:roots"}}, {metadata: {name: Roots}}]
  - id: trust-bundle/prefix-without-signer
    rule: has(self.spec.signerName) || !has(self.metadata.generateName) || self.metadata.generateName.is('dns-subdomain-prefix')
    field: metadata
    message: given a generateName of lower-case letters, digits, dashes and dots only, unless spec.signerName is set
    accept: [{metadata: {name: null, generateName: roots-}}]
    reject: [{metadata: {name: null, generateName: Roots-}}]
  - id: trust-bundle/name-with-signer
    rule: "!has(self.spec.signerName) || !has(self.metadata.name) || self.metadata.name.is('signer-bundle-name')"
    field: metadata
    message: named after its signer, as in example.com:signer:name
    partOf: trust-bundle/name-of-its-signer
    with: {spec: {signerName: example.com/signer}}
    accept: [{metadata: {name: "example.com:signer:roots"}}]
    reject: [{}, {metadata: {name: "example.com:signer:Roots"}}]
  - id: trust-bundle/name-of-its-signer
    rule: "!has(self.spec.signerName) || (has(self.metadata.name) ? self.metadata.name : self.metadata.generateName).startsWith(self.spec.signerName.replace('/', ':') + ':')"
    field: metadata
    message: named after the signer in spec.signerName
    inexpressible: compares the name with the signer's
    with: {spec: {signerName: example.com/signer}}
    accept: [{metadata: {name: "example.com:signer:roots"}}]
    reject: [{metadata: {name: "example.com:other:roots"}}]
  - id: trust-bundle/certificates
    leftToServer: parses the certificates
    field: spec
    message: given a trustBundle of at most 1 MiB that holds only CA certificates, each once and without PEM headers
    accept: [{}]
    reject: [{spec: {trustBundle: "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"}}]
