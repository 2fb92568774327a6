# The excluded files are copies of argo-cd's.
git: https://github.com/argoproj-labs/argocd-operator
tags: v*
paths: [config/crd/bases/argoproj.io_*.yaml]
exclude: [config/crd/bases/argoproj.io_app*.yaml]
groups: [argoproj.io]
