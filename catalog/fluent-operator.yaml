git: https://github.com/fluent/fluent-operator
tags: v*
paths: [config/crd/bases]
groups: [fluentbit.fluent.io, fluentd.fluent.io]
