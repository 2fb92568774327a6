git: https://github.com/kubeflow/pipelines
tags: "*"
paths: [manifests/kustomize/base/crds, manifests/kustomize/base/pipeline/cluster-scoped]
groups: [kubeflow.org, pipelines.kubeflow.org]
