git: https://github.com/bank-vaults/vault-operator
tags: v*
paths: [deploy/crd/bases]
groups: [vault.banzaicloud.com]
