git: https://github.com/mogenius/renovate-operator
tags: "*"
paths: [charts/renovate-operator/crd]
groups: [renovate-operator.mogenius.com]
