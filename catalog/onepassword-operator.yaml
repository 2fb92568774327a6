git: https://github.com/1Password/onepassword-operator
tags: v*
paths: [config/crd/bases]
groups: [onepassword.com]
