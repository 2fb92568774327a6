git: https://github.com/crossplane-contrib/provider-http
tags: v*
paths: [package/crds]
groups: [http.crossplane.io, http.m.crossplane.io]
