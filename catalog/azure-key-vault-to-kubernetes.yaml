git: https://github.com/SparebankenVest/azure-key-vault-to-kubernetes
tags: controller-*
paths: [crds]
groups: [spv.no]
