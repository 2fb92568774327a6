git: https://github.com/redpanda-data/redpanda-operator
tags: operator/v*
paths: [operator/config/crd/bases/cluster.redpanda.com_*.yaml]
groups: [cluster.redpanda.com]
unproven: the copy at hand lacks the CRD of Redpanda itself; the others were built
