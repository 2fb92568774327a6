git: https://github.com/kedacore/keda
tags: v*
paths: [config/crd/bases]
groups: [eventing.keda.sh, keda.sh]
embeds:
  ScaledJob:spec.jobTargetRef: batch.v1.JobSpec
