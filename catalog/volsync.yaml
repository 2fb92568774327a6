git: https://github.com/backube/volsync
tags: v*
paths: [config/crd/bases]
groups: [volsync.backube]
