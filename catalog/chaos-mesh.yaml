git: https://github.com/chaos-mesh/chaos-mesh
tags: v*
paths: [config/crd/bases]
groups: [chaos-mesh.org]
