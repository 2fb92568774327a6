git: https://github.com/k0sproject/k0s
tags: v*+k0s.0
paths: [static/_crds]
groups: [autopilot.k0sproject.io, etcd.k0sproject.io, helm.k0sproject.io, k0s.k0sproject.io]
