# Upstream: pkg/apis/core/validation/validation.go: validatePathNoBacksteps, validateLocalDescendingPath
version: 1
formats:
  path-without-backsteps:
    notPattern: (^|/)\.\.(/|$)
    message: a path with no .. in it
    accept: [/a, a/b, /a/..b]
    reject: [/a/../b, ..]
  descending-path:
    notPattern: ^/|(^|/)\.\.(/|$)
    message: a relative path with no .. in it
    accept: [a, a/b, a/..b]
    reject: [/a, a/../b, ..]
