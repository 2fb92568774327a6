git: https://github.com/percona/percona-server-mysql-operator
tags: v*
paths: [deploy/crd.yaml]
groups: [ps.percona.com]
