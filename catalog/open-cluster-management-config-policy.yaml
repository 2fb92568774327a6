git: https://github.com/open-cluster-management-io/config-policy-controller
tags: v*
paths: [deploy/crds/*.yaml]
groups: [policy.open-cluster-management.io]
