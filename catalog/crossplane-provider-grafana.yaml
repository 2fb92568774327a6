git: https://github.com/grafana/crossplane-provider-grafana
tags: v*
paths: [package/crds]
groups:
  - grafana.crossplane.io
  - "*.grafana.crossplane.io"
  - grafana.m.crossplane.io
  - "*.grafana.m.crossplane.io"
  - "*.grafana.o.crossplane.io"
