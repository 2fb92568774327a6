# Rook is what installs the objectbucket.io kinds; they have no operator of their own.
git: https://github.com/rook/rook
tags: v*
paths: [deploy/examples/crds.yaml]
groups: [ceph.rook.io, objectbucket.io]
