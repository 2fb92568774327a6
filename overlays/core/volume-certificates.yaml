# Upstream: pkg/apis/core/validation/validation.go: validateProjectionSources, ValidateUserAnnotations
# Upstream: pkg/apis/core/validation/names.go: ValidateSignerName, ValidateClusterTrustBundleName
# Projections of trust bundles and of the pod's own certificates.
version: 1
topic: trust-bundle-projection
type: core.v1.ClusterTrustBundleProjection
gateOn: ClusterTrustBundleProjection
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    containers: [{name: app, image: app}]
    volumes: [{name: tls, projected: {}}]
at: spec.volumes[].projected.sources[].clusterTrustBundle
with: {name: roots, path: ca.pem}
fields:
  path: {required: true, format: volume-file-path}
  # The server does not check the signer's part of a name.
  name:
    pattern: ^([\s\S]+:)?(?&dns-subdomain)$
    notPattern: /[\s\S]*:|[^:]{254}$
    message: a lower-case name, after the signer's name if it has one, as in example.com:signer:roots
    accept: [roots, "example.com:signer:roots", "Any signer:roots"]
    reject: [Roots, ":roots", "example.com/signer:roots", "example.com:signer:", ""]
  signerName: {format: signer-name, with: {name: null, signerName: example.com/signer}}
rules:
  - id: trust-bundle-projection/name-or-signer
    exactlyOneOf: [name, signerName]
    accept: [{name: null, signerName: example.com/signer}]
    reject: [{name: null}, {signerName: example.com/signer}]
  - id: trust-bundle-projection/selector-without-name
    rule: "!has(self.name) || !has(self.labelSelector)"
    field: labelSelector
    message: unset when name is set
    with: {labelSelector: {}}
    accept: [{name: null, signerName: example.com/signer}]
    reject: [{}]
---
type: core.v1.ProjectedVolumeSource
gateOn: ClusterTrustBundleProjection
rules:
  - id: trust-bundle-projection/path-unique
    rule: >-
      self.sources.filter(s, has(s.clusterTrustBundle)).map(s, s.clusterTrustBundle.path).all(p,
        self.sources.exists_one(s, s.clusterTrustBundle.path == p) && self.sources.all(s,
          s.configMap.items.all(i, i.path != p) && s.secret.items.all(i, i.path != p) && s.downwardAPI.items.all(i, i.path != p)))
    field: sources
    message: sources in which each clusterTrustBundle has a path of its own
    inexpressible: compares paths across sources
    accept: [{sources: [{clusterTrustBundle: {name: a, path: a}}, {clusterTrustBundle: {name: a, path: b}}]}]
    reject:
      - {sources: [{clusterTrustBundle: {name: a, path: a}}, {clusterTrustBundle: {name: b, path: a}}]}
      - {sources: [{clusterTrustBundle: {name: a, path: a}}, {secret: {name: a, items: [{key: a, path: a}]}}]}
---
topic: certificate-projection
type: core.v1.PodCertificateProjection
gateOn: PodCertificateRequest
at: spec.volumes[].projected.sources[].podCertificate
with: {signerName: example.com/signer, keyType: ED25519, credentialBundlePath: bundle.pem}
fields:
  signerName: {required: true, format: signer-name}
  keyType: {required: true, enum: [RSA3072, RSA4096, ECDSAP256, ECDSAP384, ECDSAP521, ED25519]}
  # From an hour to 91 days.
  maxExpirationSeconds: {minimum: 3600, maximum: 7862400}
  credentialBundlePath: {format: volume-file-path, accept: [a, a/..b]}
  keyPath: {format: volume-file-path}
  certificateChainPath: {format: volume-file-path}
  userAnnotations:
    - {use: [annotations], since: "1.35"}
    - keys: {pattern: /, message: "a key with a prefix, as in example.com/name"}
      id: certificate-projection/annotation-prefix
      since: "1.35"
      accept: [{Example.com/Name: a b}]
      reject: [{name: a}]
rules:
  - id: certificate-projection/some-path
    atLeastOneOf: [credentialBundlePath, keyPath, certificateChainPath]
    accept: [{credentialBundlePath: null, keyPath: key.pem}]
    reject: [{credentialBundlePath: ""}]
  - id: certificate-projection/kubernetes-signer-lifetime
    rule: self.maxExpirationSeconds <= 86400 || !self.signerName.matches('^([^/]*[.])?kubernetes[.]io/')
    field: maxExpirationSeconds
    message: at most 86400 for a signer in kubernetes.io
    with: {signerName: kubernetes.io/signer}
    accept: [{maxExpirationSeconds: 86400}, {maxExpirationSeconds: 86401, signerName: not-kubernetes.io/signer}]
    reject: [{maxExpirationSeconds: 86401}, {maxExpirationSeconds: 86401, signerName: a.kubernetes.io/signer}]
  - id: certificate-projection/paths-differ
    rule: >-
      (!has(self.keyPath) || self.keyPath != self.credentialBundlePath && self.keyPath != self.certificateChainPath) &&
      (!has(self.certificateChainPath) || self.certificateChainPath != self.credentialBundlePath)
    message: a projection whose credentialBundlePath, keyPath and certificateChainPath differ
    inexpressible: compares two values
    accept: [{keyPath: key.pem, certificateChainPath: chain.pem}]
    reject: [{keyPath: bundle.pem}, {keyPath: tls.pem, certificateChainPath: tls.pem}]
---
type: core.v1.ProjectedVolumeSource
gateOn: PodCertificateRequest
rules:
  - id: certificate-projection/paths-unique
    rule: >-
      self.sources.map(s, s.podCertificate).all(c, [c.credentialBundlePath, c.keyPath, c.certificateChainPath].all(p, p == '' ||
        self.sources.map(s, s.podCertificate).exists_one(d, p in [d.credentialBundlePath, d.keyPath, d.certificateChainPath]) &&
        self.sources.all(s, s.clusterTrustBundle.path != p &&
          s.configMap.items.all(i, i.path != p) && s.secret.items.all(i, i.path != p) && s.downwardAPI.items.all(i, i.path != p))))
    field: sources
    message: sources in which each podCertificate has paths of its own
    inexpressible: compares paths across sources
    accept:
      - sources:
          - &certificate {podCertificate: {signerName: example.com/signer, keyType: ED25519, keyPath: a}}
          - {secret: {name: a, items: [{key: a, path: b}]}}
    reject:
      - {sources: [*certificate, *certificate]}
      - {sources: [*certificate, {secret: {name: a, items: [{key: a, path: a}]}}]}
