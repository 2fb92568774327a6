git: https://github.com/home-operations/tuppr
tags: "*"
paths: [config/crd/bases]
groups: [tuppr.home-operations.com]
