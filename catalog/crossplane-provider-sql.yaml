git: https://github.com/crossplane-contrib/provider-sql
tags: v*
paths: [package/crds]
groups: ["*.sql.crossplane.io", "*.sql.m.crossplane.io"]
