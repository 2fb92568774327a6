git: https://github.com/fluxcd/image-reflector-controller
tags: v*
paths: [config/crd/bases]
groups: [image.toolkit.fluxcd.io]
