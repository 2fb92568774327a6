git: https://github.com/CrunchyData/postgres-operator
tags: v*
paths: [config/crd/bases]
groups: [postgres-operator.crunchydata.com]
