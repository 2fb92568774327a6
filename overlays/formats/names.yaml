# Upstream: staging/src/k8s.io/apimachinery/pkg/util/validation/validation.go:
#   IsDNS1123Label, IsDNS1123Subdomain, IsQualifiedName, IsValidLabelValue, IsValidPortName, IsConfigMapKey
# Upstream: staging/src/k8s.io/apimachinery/pkg/api/validation/path/name.go: IsValidPathSegmentName
version: 1
patterns:
  dns-label: "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
  dns-subdomain: (?&dns-label)(\.(?&dns-label))*
formats:
  dns-label:
    pattern: ^(?&dns-label)$
    maxLength: 63
    message: at most 63 lower-case letters, digits and inner dashes
    accept: [a, 0a, a-b]
    reject: [A, a_b, a.b, -a, a-, ""]
  dns-1035-label:
    pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
    maxLength: 63
    message: at most 63 lower-case letters, digits and inner dashes, starting with a letter
    accept: [a, a-0]
    reject: [0a, A, a.b, a-, ""]
  dns-subdomain:
    pattern: ^(?&dns-subdomain)$
    maxLength: 253
    message: at most 253 lower-case letters, digits, and inner dashes and dots
    accept: [a, a.b-c, 0a]
    reject: [A, a_b, a..b, .a, a., a-, ""]
  qualified-name:
    pattern: ^((?&dns-subdomain)/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
    rule: size(self) < 64 || !self.matches('[^/]{64}$|^[^/]{254}')
    message: a name of at most 63 letters, digits and inner - _ . with an optional lower-case prefix, as in example.com/name
    accept: [a, A_b.c, example.com/Name]
    reject: [a b, -a, a/, /a, a/b/c, Example.com/a, ""]
  label-value:
    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
    maxLength: 63
    message: at most 63 letters, digits and inner - _ .
    accept: [a, A_b.c-0, ""]
    reject: [a b, -a, a., a/b]
  path-segment:
    notPattern: ^\.\.?$|[/%]
    message: a name without / or %, other than . and ..
    accept: [a, "A:b c", a..b]
    reject: [a/b, a%b, ., ..]
  port-name:
    pattern: ^([0-9]-?)*[a-z](-?[a-z0-9])*$
    maxLength: 15
    message: at most 15 lower-case letters, digits and single inner dashes, with at least one letter
    accept: [http, 8-a, a-0]
    reject: ["80", HTTP, a--b, -a, a-, a_b, ""]
  config-key:
    pattern: ^[-._a-zA-Z0-9]+$
    notPattern: ^\.$|^\.\.
    maxLength: 253
    message: at most 253 letters, digits and - _ . that is not . and does not start with ..
    accept: [a, .a, A_b-c.d, a..b]
    reject: [a/b, a b, ., ..a, ""]
