git: https://github.com/dragonflydb/dragonfly-operator
tags: v*
paths: [config/crd/bases]
groups: [dragonflydb.io]
