git: https://github.com/zalando/postgres-operator
tags: v*
paths: [charts/postgres-operator/crds]
groups: [acid.zalan.do]
