git: https://github.com/fluxcd/notification-controller
tags: v*
paths: [config/crd/bases]
groups: [notification.toolkit.fluxcd.io]
