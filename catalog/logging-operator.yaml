git: https://github.com/kube-logging/logging-operator
tags: "*"
paths: [config/crd/bases]
groups: [logging-extensions.banzaicloud.io, logging.banzaicloud.io]
