git: https://github.com/grafana/alloy
tags: v*
paths: [operations/helm/charts/alloy/charts/crds/crds]
groups: [monitoring.grafana.com]
