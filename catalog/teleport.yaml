git: https://github.com/gravitational/teleport
tags: v*
paths: [integrations/operator/config/crd/bases]
groups: [resources.teleport.dev]
unproven: the repository is too large to copy; its paths were read from an index of its files
