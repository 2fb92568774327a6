# The experimental channel has every kind and field of the standard one.
git: https://github.com/kubernetes-sigs/network-policy-api
tags: v*
paths: [config/crd/experimental]
groups: [policy.networking.k8s.io]
