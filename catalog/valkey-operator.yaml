git: https://github.com/valkey-io/valkey-operator
tags: v*
paths: [config/crd/bases]
groups: [valkey.io]
