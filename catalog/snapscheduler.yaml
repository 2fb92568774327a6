git: https://github.com/backube/snapscheduler
tags: v*
paths: [config/crd/bases]
groups: [snapscheduler.backube]
