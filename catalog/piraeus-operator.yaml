git: https://github.com/piraeusdatastore/piraeus-operator
tags: v*
paths: [config/crd/bases]
groups: [piraeus.io]
unproven: checked only against a copy that ends at 2.6.0
