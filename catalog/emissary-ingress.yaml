git: https://github.com/emissary-ingress/emissary
tags: v*
paths: [pkg/api/getambassador.io/crds.yaml]
groups: [getambassador.io]
