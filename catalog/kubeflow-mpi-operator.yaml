git: https://github.com/kubeflow/mpi-operator
tags: v*
paths: [deploy/v2beta1/mpi-operator.yaml]
groups: [kubeflow.org]
