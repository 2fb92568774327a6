git: https://github.com/crossplane/crossplane
tags: v*
paths: [cluster/crds, cluster/meta]
groups:
  - apiextensions.crossplane.io
  - meta.pkg.crossplane.io
  - ops.crossplane.io
  - pkg.crossplane.io
  - protection.crossplane.io
