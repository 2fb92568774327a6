git: https://github.com/external-secrets/external-secrets
tags: v*
paths: [deploy/crds/bundle.yaml]
groups: [external-secrets.io, generators.external-secrets.io]
