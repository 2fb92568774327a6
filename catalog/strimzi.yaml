git: https://github.com/strimzi/strimzi-kafka-operator
tags: "*"
paths: [install/cluster-operator/*-Crd-*.yaml]
groups: [core.strimzi.io, kafka.strimzi.io]
