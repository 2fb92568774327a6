git: https://github.com/aiven/aiven-operator
tags: v*
paths: [config/crd/bases]
groups: [aiven.io]
