git: https://github.com/vmware-tanzu/velero
tags: v*
paths: [config/crd/*/bases]
groups: [velero.io]
