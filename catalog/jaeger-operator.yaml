git: https://github.com/jaegertracing/jaeger-operator
tags: v*
paths: [config/crd/bases]
groups: [jaegertracing.io]
