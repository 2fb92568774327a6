git: https://github.com/kubeflow/spark-operator
tags: v*
paths: [config/crd/bases]
groups: [sparkoperator.k8s.io]
