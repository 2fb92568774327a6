git: https://github.com/Altinity/clickhouse-operator
tags: release-*
paths: [deploy/operator/parts/crd.yaml]
groups: [clickhouse-keeper.altinity.com, clickhouse.altinity.com]
