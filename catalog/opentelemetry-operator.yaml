git: https://github.com/open-telemetry/opentelemetry-operator
tags: v*
paths: [bundle/community/manifests/opentelemetry.io_*.yaml, config/crd/bases]
groups: [opentelemetry.io]
