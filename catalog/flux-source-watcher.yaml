git: https://github.com/fluxcd/source-watcher
tags: v*
paths: [config/crd/bases]
groups: [source.extensions.fluxcd.io]
