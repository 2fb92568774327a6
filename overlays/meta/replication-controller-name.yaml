# Upstream: pkg/apis/core/validation/validation.go: ValidateReplicationController
# Upstream: staging/src/k8s.io/apimachinery/pkg/api/validation/objectmeta.go: ValidateObjectMetaWithOpts
version: 1
topic: metadata
kind: core/ReplicationController
path: metadata
until: "1.34"
sample:
  apiVersion: v1
  kind: ReplicationController
  metadata: {name: web}
  spec:
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}
use: [subdomain-name]
---
# From 1.35 on the server checks the name that it makes from a prefix, and the prefix only as a part of a URL.
kind: core/ReplicationController
path: metadata
since: "1.35"
fields:
  name: {id: metadata/subdomain-name, format: dns-subdomain}
  generateName: {id: metadata/path-segment-prefix, format: path-segment-prefix}
rules:
  # Only the first 58 characters go into the name.
  - id: metadata/generated-name
    rule: >-
      has(self.name) || size(self.generateName) > 58
      || self.generateName.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?[.])*([a-z0-9][-a-z0-9]*)?$')
    field: generateName
    message: the start of a name of lower-case letters, digits, and inner dashes and dots
    inexpressible: a prefix of more than 58 characters passes
    accept: [{name: null, generateName: web.}, {name: null, generateName: web--}, {generateName: My_Web}]
    reject: [{name: null, generateName: web_-}, {name: null, generateName: Web-}]
