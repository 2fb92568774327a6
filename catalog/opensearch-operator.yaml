git: https://github.com/opensearch-project/opensearch-k8s-operator
tags: v*
paths: [opensearch-operator/config/crd/bases/opensearch.*.yaml]
groups: [opensearch.opster.io]
