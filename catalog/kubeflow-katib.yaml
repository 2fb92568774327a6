git: https://github.com/kubeflow/katib
tags: v*
paths: [manifests/v1beta1/components/crd]
groups: [kubeflow.org]
