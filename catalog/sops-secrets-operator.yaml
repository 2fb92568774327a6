git: https://github.com/isindir/sops-secrets-operator
tags: "*"
paths: [config/crd/bases]
groups: [isindir.github.com]
