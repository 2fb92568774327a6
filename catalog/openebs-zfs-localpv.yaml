git: https://github.com/openebs/zfs-localpv
tags: v*
paths: [deploy/yamls/zfs*-crd.yaml]
groups: [zfs.openebs.io]
unproven: checked only against a copy that ends at 2.6.2
