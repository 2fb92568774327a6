git: https://github.com/kiali/kiali-operator
tags: v*
paths: [crd-docs/crd]
groups: [kiali.io]
