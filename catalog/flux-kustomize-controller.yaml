git: https://github.com/fluxcd/kustomize-controller
tags: v*
paths: [config/crd/bases]
groups: [kustomize.toolkit.fluxcd.io]
