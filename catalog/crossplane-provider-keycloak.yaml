git: https://github.com/crossplane-contrib/provider-keycloak
tags: v*
paths: [package/crds]
groups:
  - keycloak.crossplane.io
  - "*.keycloak.crossplane.io"
  - keycloak.m.crossplane.io
  - "*.keycloak.m.crossplane.io"
