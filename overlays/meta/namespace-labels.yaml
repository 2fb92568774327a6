# Upstream: pkg/apis/core/v1/defaults.go: SetDefaults_Namespace
# The server overwrites one label of a Namespace before it looks at them.
version: 1
kind: core/Namespace
path: metadata.labels
sample: {apiVersion: v1, kind: Namespace, metadata: {name: web}}
rules:
  - id: labels/namespace-value
    rule: self.all(k, k == 'kubernetes.io/metadata.name' || self[k].is('label-value'))
    message: labels whose values are at most 63 letters, digits and inner - _ .
    accept: [{team: web}, {kubernetes.io/metadata.name: a b}]
    reject: [{team: a b}]
