git: https://github.com/cert-manager/trust-manager
tags: v*
paths: [deploy/crds]
groups: [trust-manager.io, trust.cert-manager.io]
