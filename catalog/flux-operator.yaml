git: https://github.com/controlplaneio-fluxcd/flux-operator
tags: v*
paths: [config/crd/bases]
groups: [fluxcd.controlplane.io]
