git: https://github.com/percona/percona-postgresql-operator
tags: v*
paths: [config/crd/bases/*pgv2.percona.com_*.yaml]
groups: [pgv2.percona.com, upstream.pgv2.percona.com]
