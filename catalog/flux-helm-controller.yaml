git: https://github.com/fluxcd/helm-controller
tags: v*
paths: [config/crd/bases]
groups: [helm.toolkit.fluxcd.io]
