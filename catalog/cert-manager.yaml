git: https://github.com/cert-manager/cert-manager
tags: v*
paths: [deploy/crds]
groups: [acme.cert-manager.io, cert-manager.io]
