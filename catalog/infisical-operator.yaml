git: https://github.com/Infisical/kubernetes-operator
tags: infisical-k8-operator/v*
paths: [config/crd/bases]
groups: [secrets.infisical.com]
