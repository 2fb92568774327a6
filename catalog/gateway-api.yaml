# The experimental channel has every kind and field of the standard one.
git: https://github.com/kubernetes-sigs/gateway-api
tags: v*
paths: [config/crd/experimental]
groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
# Only the experimental channel has a pattern for header values.
varies: ["*Route:*.set[].value", "*Route:*.add[].value", "*Route:*.headers[].value"]
