git: https://github.com/tailscale/tailscale
tags: v*
paths: [cmd/k8s-operator/deploy/crds]
groups: [tailscale.com]
