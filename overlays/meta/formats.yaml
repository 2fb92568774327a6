# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go:
#   ValidateCustomResourceDefinitionNames, validateDeprecationWarning
# Upstream: staging/src/k8s.io/apimachinery/pkg/apis/meta/v1/validation/validation.go: ValidateFieldManager
version: 1
formats:
  # The server lower-cases a kind first, which turns U+0130 and U+212A into i and k.
  kind-name:
    pattern: "^[A-Za-z\u0130\u212A](-*[A-Za-z0-9\u0130\u212A])*$"
    maxLength: 63
    message: at most 63 letters, digits and inner dashes, starting with a letter
    accept: [Widget, a-B0]
    reject: [0a, a_b, a.b, a-, ""]
  group-version:
    pattern: ^[^/]+$|^[^/]*/[^/]*$
    message: a version or group/version, as in v1 or apps/v1
    accept: [v1, apps/v1]
    reject: [a/b/c, ""]
  printable:
    notPattern: '[\x00-\x1F\x7F-\xA0]'
    message: text without line breaks, tabs or other control characters
    inexpressible: unprintable characters past U+00A0, such as U+200B, pass
    accept: [a b, é]
    reject: ["a\nb", "a\tb"]
  not-blank:
    notPattern: '^[\t-\r \x85\xA0]*$'
    message: more than white space
    inexpressible: white space past U+00A0, such as U+2003, passes
    accept: [a, " a "]
    reject: [" ", "\n", ""]
  single-line:
    notPattern: '^[\t-\r ]+$|[!-~][^\n\r]*[\n\r][\t-\r ]*[!-~]'
    message: one line of text
    inexpressible: a line with only non-ASCII characters is not counted
    accept: [a b, "a\n"]
    reject: [" ", "a\nb"]
