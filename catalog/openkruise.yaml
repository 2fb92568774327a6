git: https://github.com/openkruise/kruise
tags: v*
paths: [config/crd/bases]
groups: [apps.kruise.io, policy.kruise.io]
