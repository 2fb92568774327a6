# What `check` leaves to the server, and so what `cargo xtask differ` lets it miss. docs/proving.md gives the format.
- pattern: '([eE]xpression|namedResources\.selector): Invalid value: .*(compilation failed|must evaluate to)'
  kinds: ['*WebhookConfiguration', '*AdmissionPolicy', 'Device*', 'ResourceClaim*', ResourceClassParameters]
  reason: the server checks the types in a manifest's CEL, and `check` only parses it
- pattern: 'validations\[\]\.(rule|messageExpression): .*(compilation failed|must evaluate|cost)'
  kinds: [CustomResourceDefinition]
  reason: the server checks the types and estimates the cost of a CRD's rules
- pattern: 'spec\.(request|trustBundle|pkixPublicKey|proofOfPossession): Invalid value'
  kinds: [CertificateSigningRequest, ClusterTrustBundle, PodCertificateRequest]
  reason: the server parses certificates and keys, and verifies signatures
- pattern: '(resourceAttributes|involvedObject)\.namespace: Invalid value: (must|does not) match'
  kinds: [LocalSubjectAccessReview, Event]
  reason: the namespace may come from the request
- pattern: 'metadata\.managedFields\[\]\.(manager|subresource)'
  reason: the server checks only the entries that survive its field manager
- pattern: 'resourceFieldRef\.divisor: Invalid value'
  reason: a divisor is compared in its canonical form, so only plain spellings are refused
- pattern: '(podCIDRs|load-balancer-source-ranges).*Invalid value: "[^"]*:[^"]*".*bits set'
  kinds: [Node, Service]
  reason: in these two places only the customary mistakes in an IPv6 range are refused
- pattern: '(first|last)Timestamp: Invalid value: "": needs to be unset'
  kinds: [Event]
  reason: a create refuses Go's zero time there, but an update takes it
