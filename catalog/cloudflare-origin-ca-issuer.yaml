git: https://github.com/cloudflare/origin-ca-issuer
tags: v*
paths: [deploy/crds]
groups: [cert-manager.k8s.cloudflare.com]
unproven: checked only against a copy that ends at 0.7.0
