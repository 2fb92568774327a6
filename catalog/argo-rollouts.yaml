git: https://github.com/argoproj/argo-rollouts
tags: v*
paths: [manifests/crds]
groups: [argoproj.io]
embeds:
  Rollout:spec.template: core.v1.PodTemplateSpec
  Experiment:spec.templates[].template: core.v1.PodTemplateSpec
