git: https://github.com/l7mp/stunner-gateway-operator
tags: v*
paths: [config/crd/bases]
groups: [stunner.l7mp.io]
