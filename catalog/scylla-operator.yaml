git: https://github.com/scylladb/scylla-operator
tags: v*
paths: [deploy/operator.yaml]
groups: [scylla.scylladb.com]
