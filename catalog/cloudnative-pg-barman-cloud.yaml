git: https://github.com/cloudnative-pg/plugin-barman-cloud
tags: v*
paths: [config/crd/bases]
groups: [barmancloud.cnpg.io]
