git: https://github.com/percona/percona-server-mongodb-operator
tags: v*
paths: [deploy/crd.yaml]
groups: [psmdb.percona.com]
