git: https://github.com/DopplerHQ/kubernetes-operator
tags: v*
paths: [config/crd/bases]
groups: [secrets.doppler.com]
