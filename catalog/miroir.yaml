git: https://github.com/home-operations/miroir
tags: "*"
paths: [config/crd/bases]
groups: [miroir.home-operations.com]
