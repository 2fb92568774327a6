git: https://github.com/kubeflow/trainer
tags: v*
paths: [manifests/base/crds/trainer.kubeflow.org_*.yaml]
groups: [trainer.kubeflow.org]
