git: https://github.com/envoyproxy/gateway
tags: v*
paths: [charts/gateway-helm/charts/crds/crds/generated, charts/gateway-helm/crds/generated]
groups: [gateway.envoyproxy.io]
