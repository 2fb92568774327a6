git: https://github.com/alexandrevilain/temporal-operator
tags: v*
paths: [config/crd/bases]
groups: [temporal.io]
