git: https://github.com/argoproj/argo-rollouts
tags: v*
paths: [manifests/crds]
groups: [argoproj.io]
