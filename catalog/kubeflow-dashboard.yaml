git: https://github.com/kubeflow/dashboard
tags: v*
paths:
  - components/poddefaults-webhooks/manifests/kustomize/base/crd.yaml
  - components/profile-controller/manifests/kustomize/base/crd
groups: [kubeflow.org]
