git: https://github.com/knative/operator
tags: knative-v*
paths: [config/crd/bases]
groups: [operator.knative.dev]
