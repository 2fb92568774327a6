git: https://github.com/rabbitmq/messaging-topology-operator
tags: v*
paths: [config/crd/bases]
groups: [rabbitmq.com]
