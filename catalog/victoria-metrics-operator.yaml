# The file that is installed since 0.69. It has no descriptions.
git: https://github.com/VictoriaMetrics/operator
tags: v*
paths: [config/crd/overlay/crd.descriptionless.yaml]
groups: [operator.victoriametrics.com]
