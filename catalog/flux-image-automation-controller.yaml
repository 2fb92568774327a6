git: https://github.com/fluxcd/image-automation-controller
tags: v*
paths: [config/crd/bases]
groups: [image.toolkit.fluxcd.io]
