git: https://github.com/cert-manager/aws-privateca-issuer
tags: v*
paths: [config/crd/bases]
groups: [awspca.cert-manager.io]
