git: https://github.com/open-cluster-management-io/governance-policy-propagator
tags: v*
paths: [deploy/crds/*.yaml]
groups: [policy.open-cluster-management.io]
