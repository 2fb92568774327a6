git: https://github.com/ray-project/kuberay
tags: v*
paths: [ray-operator/config/crd/bases]
groups: [ray.io]
embeds:
  RayCluster:spec.headGroupSpec.template: core.v1.PodTemplateSpec
  RayCluster:spec.workerGroupSpecs[].template: core.v1.PodTemplateSpec
