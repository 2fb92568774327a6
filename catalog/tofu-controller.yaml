git: https://github.com/flux-iac/tofu-controller
tags: v*
paths: [config/crd/bases/infra.contrib.fluxcd.io_*.yaml]
groups: [infra.contrib.fluxcd.io]
