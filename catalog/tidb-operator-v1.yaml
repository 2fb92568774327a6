# Version 1 is still released. Version 2 has other groups, and is tidb-operator.
git: https://github.com/pingcap/tidb-operator
tags: v1.*
paths: [manifests/crd/v1]
groups: [pingcap.com]
