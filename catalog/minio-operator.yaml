git: https://github.com/minio/operator
tags: v*
paths: [resources/base/crds]
groups: [job.min.io, minio.min.io, sts.min.io]
