git: https://github.com/tinkerbell/tinkerbell
tags: v*
paths: [crd/bases]
groups: [bmc.tinkerbell.org, tinkerbell.org]
