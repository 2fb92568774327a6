# Many releases have no tag. The kind ArgoCD is argocd-operator's.
git: https://github.com/redhat-developer/gitops-operator
branches: v*
paths: [config/crd/bases/pipelines.openshift.io_*.yaml, config/crd/bases/argoproj.io_rolloutmanagers.yaml]
groups: [argoproj.io, pipelines.openshift.io]
