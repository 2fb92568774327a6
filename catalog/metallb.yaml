git: https://github.com/metallb/metallb
tags: v*
paths: [config/crd/bases]
groups: [metallb.io]
