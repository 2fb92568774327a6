git: https://github.com/giantswarm/silence-operator
tags: v*
paths: [config/crd]
groups: [monitoring.giantswarm.io, observability.giantswarm.io]
