git: https://github.com/bitnami-labs/sealed-secrets
tags: v*
paths: [helm/sealed-secrets/crds]
groups: [bitnami.com]
