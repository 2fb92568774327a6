git: https://github.com/coralogix/coralogix-operator
tags: v*
paths: [config/crd/bases]
groups: [coralogix.com]
