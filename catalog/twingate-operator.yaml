git: https://github.com/Twingate/kubernetes-operator
tags: v*
paths: [deploy/twingate-operator/crds]
groups: [twingate.com]
