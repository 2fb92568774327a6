# The file without descriptions is the one installed since 0.69.
git: https://github.com/VictoriaMetrics/operator
tags: v*
paths: [config/crd/overlay/crd.descriptionless.yaml, config/crd/overlay/crd.yaml]
groups: [operator.victoriametrics.com]
