git: https://github.com/projectsveltos/addon-controller
tags: v*
paths: [config/crd/bases]
groups: [config.projectsveltos.io]
