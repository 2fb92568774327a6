git: https://github.com/projectsveltos/libsveltos
tags: v*
paths: [config/crd/bases]
groups: [lib.projectsveltos.io]
