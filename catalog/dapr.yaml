git: https://github.com/dapr/dapr
tags: v*
paths: [charts/dapr/crds]
groups: [dapr.io]
