git: https://github.com/kserve/kserve
tags: v*
paths: [config/crd/full/**/serving.kserve.io_*.yaml]
groups: [serving.kserve.io]
