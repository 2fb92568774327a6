# Upstream: pkg/apis/coordination/validation/validation.go: ValidateLeaseCandidateSpec
version: 1
topic: lease-candidate
formats:
  lease-strategy:
    rule: self == 'OldestEmulationVersion' || self.contains('/') && self.is('qualified-name')
    message: OldestEmulationVersion, or a name of your own with a prefix, as in example.com/name
    accept: [OldestEmulationVersion, example.com/Newest]
    reject: [Newest, a/b/c, example.com/, ""]
---
type: [coordination.v1alpha2.LeaseCandidateSpec, coordination.v1beta1.LeaseCandidateSpec]
sample:
  apiVersion: coordination.k8s.io/v1alpha2
  kind: LeaseCandidate
  metadata: {name: web-0}
  spec: {leaseName: leader, binaryVersion: 99.0.0, emulationVersion: 1.0.0, strategy: OldestEmulationVersion}
fields:
  leaseName: {required: true}
  binaryVersion: {required: true, format: semantic-version, inexpressible: a number too large for 64 bits passes}
  emulationVersion:
    format: semantic-version
    inexpressible: a number too large for 64 bits passes
    with: {strategy: example.com/newest}
  strategy:
    required: true
    format: lease-strategy
    meanings: {OldestEmulationVersion: the candidate with the lowest emulation version leads}
rules:
  - id: lease-candidate/emulation-version-required
    rule: self.strategy != 'OldestEmulationVersion' || !self.emulationVersion.matches('^$|^0[.]0[.]0($|[+])')
    field: emulationVersion
    message: needed, and other than 0.0.0, when strategy is OldestEmulationVersion
    accept: [{strategy: example.com/newest, emulationVersion: null}, {emulationVersion: 0.0.1}]
    reject: [{emulationVersion: null}, {emulationVersion: 0.0.0}]
  - id: lease-candidate/version-order
    rule: "!has(self.emulationVersion) || !semver(self.binaryVersion).isLessThan(semver(self.emulationVersion))"
    field: binaryVersion
    message: no lower than emulationVersion
    inexpressible: compares two versions
    accept: [{binaryVersion: 1.0.0}]
    reject: [{binaryVersion: 0.9.0}]
---
type: coordination.v1alpha1.LeaseCandidateSpec
sample:
  apiVersion: coordination.k8s.io/v1alpha1
  kind: LeaseCandidate
  metadata: {name: web-0}
  spec: {leaseName: leader, binaryVersion: 99.0.0, emulationVersion: 1.0.0}
fields:
  leaseName: {required: true}
  binaryVersion:
    format: semantic-version
    inexpressible: a number too large for 64 bits passes
    with: {emulationVersion: null}
  emulationVersion: {format: semantic-version, inexpressible: a number too large for 64 bits passes}
  preferredStrategies[]: {format: lease-strategy}
rules:
  - id: lease-candidate/versions-required
    rule: >-
      !('OldestEmulationVersion' in self.preferredStrategies) ||
      !self.binaryVersion.matches('^$|^0[.]0[.]0($|[+])') && !self.emulationVersion.matches('^$|^0[.]0[.]0($|[+])')
    field: preferredStrategies
    message: without OldestEmulationVersion, unless binaryVersion and emulationVersion are both set
    accept: [{preferredStrategies: [OldestEmulationVersion]}, {binaryVersion: null, emulationVersion: null}]
    reject:
      - {preferredStrategies: [OldestEmulationVersion], binaryVersion: null}
      - {preferredStrategies: [OldestEmulationVersion], emulationVersion: 0.0.0}
  - id: lease-candidate/alpha-version-order
    rule: >-
      !has(self.binaryVersion) || !has(self.emulationVersion) ||
      !semver(self.binaryVersion).isLessThan(semver(self.emulationVersion))
    field: binaryVersion
    message: no lower than emulationVersion
    inexpressible: compares two versions
    accept: [{binaryVersion: 1.0.0}]
    reject: [{binaryVersion: 0.9.0}]
