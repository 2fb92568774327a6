git: https://github.com/rabbitmq/cluster-operator
tags: v*
paths: [config/crd/bases]
groups: [rabbitmq.com]
