git: https://github.com/apache/flink-kubernetes-operator
tags: release-*
paths: [helm/flink-kubernetes-operator/crds]
groups: [flink.apache.org]
