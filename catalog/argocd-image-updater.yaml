git: https://github.com/argoproj-labs/argocd-image-updater
tags: v*
paths: [config/crd/bases]
groups: [argocd-image-updater.argoproj.io]
