git: https://github.com/fluxcd/notification-controller
tags: v*
paths: [config/crd/bases]
groups: [notification.toolkit.fluxcd.io]
# flux-operator installs these CRDs with its own kinds added.
varies: ["Alert:spec.eventSources[].kind", "Receiver:spec.resources[].kind"]
