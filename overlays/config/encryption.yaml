# Upstream: staging/src/k8s.io/apiserver/pkg/apis/apiserver/validation/validation_encryption.go: ValidateEncryptionConfiguration
version: 1
topic: encryption
patterns:
  # Go's decoder passes over line breaks.
  base64-digit: '([A-Za-z0-9+/][\r\n]*)'
  base64-padding: '(=[\r\n]*)'
---
type: io.k8s.config.apiserver.*.EncryptionConfiguration
sample:
  apiVersion: apiserver.config.k8s.io/v1
  kind: EncryptionConfiguration
  resources: [{resources: [secrets], providers: [{identity: {}}]}]
fields:
  resources: {required: true}
  resources[].resources: {required: true}
  resources[].providers: {required: true}
---
type: io.k8s.config.apiserver.*.ProviderConfiguration
rules:
  - id: encryption/one-provider
    exactlyOneOf: [aesgcm, aescbc, secretbox, identity, kms]
    accept: [{identity: null, aesgcm: {keys: [{name: a, secret: AAAAAAAAAAAAAAAAAAAAAA==}]}}]
    reject: [{identity: null}, {aesgcm: {keys: [{name: a, secret: AAAAAAAAAAAAAAAAAAAAAA==}]}}]
---
type: io.k8s.config.apiserver.*.AESConfiguration
given: {resources: [{resources: [secrets], providers: [{aescbc: {keys: [{name: a, secret: AAAAAAAAAAAAAAAAAAAAAA==}]}}]}]}
fields:
  keys: {required: true}
  keys[].name: {required: true}
  keys[].secret:
    required: true
    pattern: '^[\r\n]*((?&base64-digit){22}(?&base64-padding){2}|(?&base64-digit){32}|(?&base64-digit){43}(?&base64-padding))$'
    message: 16, 24 or 32 bytes in base64
    accept: [AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA, "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=\n"]
    reject: [AAAA, AAAAAAAAAAAAAAAAAAAAAA]
---
type: io.k8s.config.apiserver.*.SecretboxConfiguration
given:
  resources: [{resources: [secrets], providers: [{secretbox: {keys: [{name: a, secret: AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=}]}}]}]
fields:
  keys: {required: true}
  keys[].name: {required: true}
  keys[].secret:
    required: true
    pattern: '^[\r\n]*(?&base64-digit){43}(?&base64-padding)$'
    message: 32 bytes in base64
    accept: [AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=]
    reject: [AAAAAAAAAAAAAAAAAAAAAA==]
---
type: io.k8s.config.apiserver.*.KMSConfiguration
given: {resources: [{resources: [secrets], providers: [{kms: {apiVersion: v2, name: a, endpoint: "unix:///dev/null/kms"}}]}]}
fields:
  apiVersion: {enum: [v1, v2]}
  name: {required: true}
  timeout: {format: positive-duration}
  endpoint:
    required: true
    pattern: "^[Uu][Nn][Ii][Xx]:"
    message: a URL that starts with unix://
    accept: ["unix:///dev/null/kms"]
    reject: [/dev/null/kms]
