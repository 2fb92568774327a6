git: https://github.com/grafana/loki
tags: operator/v*
paths: [operator/config/crd/bases/loki.grafana.com_*.yaml]
groups: [loki.grafana.com]
