# Version 1 is still released. Version 2 has other kinds, and is kubeflow-trainer.
git: https://github.com/kubeflow/trainer
tags: v1.*
paths: [manifests/base/crds]
groups: [kubeflow.org]
