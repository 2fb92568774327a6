# The files under templates are plain YAML.
git: https://github.com/envoyproxy/ai-gateway
tags: v*
paths: [manifests/charts/ai-gateway-crds-helm/templates]
groups: [aigateway.envoyproxy.io]
