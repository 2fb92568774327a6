git: https://github.com/argoproj/argo-workflows
tags: v*
paths: [manifests/base/crds/full]
groups: [argoproj.io]
