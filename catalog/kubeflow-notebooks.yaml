git: https://github.com/kubeflow/notebooks
tags: v*
paths: [components/*/config/crd/bases]
groups: [kubeflow.org, tensorboard.kubeflow.org]
