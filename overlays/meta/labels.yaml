# Upstream: staging/src/k8s.io/apimachinery/pkg/apis/meta/v1/validation/validation.go: ValidateLabels
# Upstream: staging/src/k8s.io/apimachinery/pkg/api/validation/objectmeta.go: ValidateAnnotations
version: 1
topic: labels
formats:
  # The server lower-cases the key first, which turns U+0130 and U+212A into i and k.
  annotation-key:
    pattern: "^([A-Za-z0-9\u0130\u212A]+((-+|\\.)[A-Za-z0-9\u0130\u212A]+)*/)?[A-Za-z0-9\u0130\u212A]+([-_.]+[A-Za-z0-9\u0130\u212A]+)*$"
    rule: size(self) < 64 || !self.matches('[^/]{64}$|^[^/]{254}')
    message: a name of at most 63 letters, digits and inner - _ . with an optional prefix, as in example.com/name
    accept: [a, A_b.c, Example.com/Name, a--b.c/d]
    reject: [a b, -a, a/, /a, a/b/c, a_b/c, a..b/c, ""]
---
define: labels
use: [label-values]
fields:
  ".": {id: labels/key, keys: {format: qualified-name}}
---
define: label-values
except: ["core/Namespace:metadata.labels"]
fields:
  "[]": {id: labels/value, format: label-value}
---
topic: annotations
define: annotations
rules:
  - id: annotations/total-size
    rule: self.map(k, size(bytes(k)) + size(bytes(self[k]))).sum() <= 262144
    message: at most 256 KiB of keys and values in all
    inexpressible: adds up the lengths of all keys and values
fields:
  ".": {id: annotations/key, keys: {format: annotation-key}}
  "[]": {id: annotations/value-size, maxLength: 262143, partOf: annotations/total-size}
---
# The server overwrites one label of a Namespace before it looks at them.
topic: labels
kind: core/Namespace
path: metadata.labels
sample: {apiVersion: v1, kind: Namespace, metadata: {name: web}}
rules:
  - id: labels/namespace-value
    rule: self.all(k, k == 'kubernetes.io/metadata.name' || self[k].is('label-value'))
    message: labels whose values are at most 63 letters, digits and inner - _ .
    accept: [{team: web}, {kubernetes.io/metadata.name: a b}]
    reject: [{team: a b}]
