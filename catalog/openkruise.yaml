git: https://github.com/openkruise/kruise
tags: v*
paths: [config/crd/bases]
groups: [apps.kruise.io, policy.kruise.io]
embeds:
  CloneSet:spec.template: core.v1.PodTemplateSpec
  StatefulSet:spec.template: core.v1.PodTemplateSpec
  DaemonSet:spec.template: core.v1.PodTemplateSpec
  BroadcastJob:spec.template: core.v1.PodTemplateSpec
