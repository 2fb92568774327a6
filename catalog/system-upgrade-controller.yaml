git: https://github.com/rancher/system-upgrade-controller
tags: v*
paths: [pkg/crds/yaml/generated]
groups: [upgrade.cattle.io]
