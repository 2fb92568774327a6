# Upstream: pkg/apis/resource/validation/validation.go: validatePoolName, validateQualifiedName, validateRequestNameRef
version: 1
formats:
  device-pool-name:
    pattern: ^(?&dns-label)([./](?&dns-label))*$
    maxLength: 253
    message: at most 253 lower-case letters, digits, and inner dashes, dots and slashes
    accept: [a, rack-1/node.a]
    reject: [A, a//b, /a, a/, a_b, ""]
  # The server does not look at a name with two or more slashes.
  device-attribute-name:
    pattern: ^([A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?(\.[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?)*/)?[A-Za-z_][A-Za-z0-9_]{0,31}$|/[^/]*/
    notPattern: ^[^/]{64,}/[^/]*$
    message: at most 32 letters, digits and _ not starting with a digit, with an optional domain, as in example.com/model
    accept: [model, _a0, example.com/Model]
    reject: [0a, a-b, example.com/, /a, a_b/c, ""]
  qualified-device-attribute-name:
    rule: self.contains('/') && self.is('device-attribute-name')
    message: a domain, a slash and at most 32 letters, digits and _ as in example.com/model
    accept: [example.com/model]
    reject: [model, example.com/a-b, /a, ""]
  device-request-reference:
    pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?(/[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$
    message: the name of a request, or of a request and one of its alternatives, as in gpu/large
    accept: [gpu]
    reject: [GPU, gpu/, gpu/a/b, ""]
