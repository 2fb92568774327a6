git: https://github.com/emqx/emqx-operator
tags: "*"
paths: [config/crd/bases]
groups: [apps.emqx.io]
