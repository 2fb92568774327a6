git: https://github.com/volcano-sh/volcano
tags: v*
paths: [config/crd/volcano/bases, config/crd/jobflow/bases]
groups:
  - batch.volcano.sh
  - bus.volcano.sh
  - config.volcano.sh
  - flow.volcano.sh
  - nodeinfo.volcano.sh
  - scheduling.volcano.sh
  - shard.volcano.sh
  - topology.volcano.sh
embeds:
  Job:spec.tasks[].template: core.v1.PodTemplateSpec
