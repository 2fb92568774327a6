git: https://github.com/openebs/lvm-localpv
tags: v*
paths: [deploy/yamls/lvm*-crd.yaml]
groups: [local.openebs.io]
unproven: checked only against a copy that ends at 1.5.0
