# The excluded file caps instance counts, which the installed chart does not.
git: https://github.com/hashicorp/consul-k8s
tags: v*
paths: [control-plane/config/crd/bases]
exclude: [control-plane/config/crd/bases/*_gatewayclassconfigs.yaml]
groups: [auth.consul.hashicorp.com, consul.hashicorp.com]
