git: https://github.com/mariadb-operator/mariadb-operator
tags: [v*, "*"]
paths: [config/crd/bases]
groups: [k8s.mariadb.com]
