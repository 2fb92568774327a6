git: https://github.com/aws-controllers-k8s/networkfirewall-controller
tags: v*
paths: [config/crd/bases]
groups: [networkfirewall.services.k8s.aws]
