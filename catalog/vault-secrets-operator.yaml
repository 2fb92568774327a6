git: https://github.com/hashicorp/vault-secrets-operator
tags: v*
paths: [chart/crds]
groups: [secrets.hashicorp.com]
