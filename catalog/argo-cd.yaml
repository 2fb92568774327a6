git: https://github.com/argoproj/argo-cd
tags: v*
paths: [manifests/crds]
groups: [argoproj.io]
