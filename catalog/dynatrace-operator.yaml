git: https://github.com/Dynatrace/dynatrace-operator
tags: v*
paths: [config/crd/bases]
groups: [dynatrace.com]
