git: https://github.com/nmstate/kubernetes-nmstate
tags: v*
paths: [deploy/crds]
groups: [nmstate.io]
