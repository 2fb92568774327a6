git: https://github.com/argoproj/argo-events
tags: v*
paths: [manifests/base/crds]
groups: [argoproj.io]
