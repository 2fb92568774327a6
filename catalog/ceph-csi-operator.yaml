git: https://github.com/ceph/ceph-csi-operator
tags: v*
paths: [config/crd/bases]
groups: [csi.ceph.io]
