git: https://github.com/slok/sloth
tags: v*
paths: [pkg/kubernetes/gen/crd]
groups: [sloth.slok.dev]
