git: https://github.com/istio-ecosystem/sail-operator
tags: "*"
paths: [chart/crds/sailoperator.io_*.yaml]
groups: [sailoperator.io]
