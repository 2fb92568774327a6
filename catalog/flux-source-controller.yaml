git: https://github.com/fluxcd/source-controller
tags: v*
paths: [config/crd/bases]
groups: [source.toolkit.fluxcd.io]
