git: https://github.com/kubernetes-sigs/jobset
tags: v*
paths: [config/components/crd/bases]
groups: [jobset.x-k8s.io]
embeds:
  JobSet:spec.replicatedJobs[].template: batch.v1.JobTemplateSpec
