git: https://github.com/DataDog/datadog-operator
tags: v*
paths: [config/crd/bases/v1/*.yaml]
groups: [datadoghq.com]
