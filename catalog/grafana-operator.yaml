git: https://github.com/grafana/grafana-operator
tags: v*
paths: [config/crd/bases]
groups: [grafana.integreatly.org]
