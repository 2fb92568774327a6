git: https://github.com/projectcontour/contour
tags: v*
paths: [examples/contour/01-crds.yaml]
groups: [projectcontour.io]
