git: https://github.com/kubernetes-sigs/lws
tags: v*
paths: [config/crd/bases]
groups: [disaggregatedset.x-k8s.io, leaderworkerset.x-k8s.io]
embeds:
  LeaderWorkerSet:spec.leaderWorkerTemplate.leaderTemplate: core.v1.PodTemplateSpec
  LeaderWorkerSet:spec.leaderWorkerTemplate.workerTemplate: core.v1.PodTemplateSpec
