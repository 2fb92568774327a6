git: https://github.com/smallstep/step-issuer
tags: v*
paths: [config/crd/bases]
groups: [certmanager.step.sm]
