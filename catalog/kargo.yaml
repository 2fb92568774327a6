git: https://github.com/akuity/kargo
tags: v*
paths: [charts/kargo/resources/crds, charts/kargo/crds]
groups: [kargo.akuity.io]
