git: https://github.com/pyrra-dev/pyrra
tags: v*
paths: [jsonnet/controller-gen]
groups: [pyrra.dev]
