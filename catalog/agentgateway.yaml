# The files under templates are plain YAML.
git: https://github.com/agentgateway/agentgateway
tags: v*
paths: [controller/install/helm/agentgateway-crds/templates]
groups: [agentgateway.dev]
