git: https://github.com/cloudnative-pg/cloudnative-pg
tags: v*
paths: [config/crd/bases]
groups: [postgresql.cnpg.io]
