git: https://github.com/db-operator/db-operator
tags: "*"
paths: [config/crd/bases]
groups: [kinda.rocks]
