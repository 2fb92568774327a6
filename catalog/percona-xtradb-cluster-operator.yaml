git: https://github.com/percona/percona-xtradb-cluster-operator
tags: v*
paths: [deploy/crd.yaml]
groups: [pxc.percona.com]
