git: https://github.com/pingcap/tidb-operator
tags: v*
paths: [manifests/crd/*.yaml]
groups: [br.pingcap.com, core.pingcap.com]
