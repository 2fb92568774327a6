# The files under templates are plain YAML. The 1.x tags are Gloo, which has other groups.
git: https://github.com/kgateway-dev/kgateway
tags: v*
paths: [install/helm/kgateway-crds/templates/gateway.kgateway.dev_*.yaml]
groups: [gateway.kgateway.dev]
unproven: the copy at hand ends before 2.0.0; its paths were read from an index of its files
