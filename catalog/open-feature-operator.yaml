git: https://github.com/open-feature/open-feature-operator
tags: v*
paths: [config/crd/bases]
groups: [core.openfeature.dev]
