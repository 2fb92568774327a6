git: https://github.com/grafana/tempo-operator
tags: v*
paths: [config/crd/bases]
groups: [tempo.grafana.com]
