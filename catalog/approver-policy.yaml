git: https://github.com/cert-manager/approver-policy
tags: v*
paths: [deploy/crds]
groups: [policy.cert-manager.io]
