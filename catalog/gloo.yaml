git: https://github.com/solo-io/gloo
tags: v*
paths: [install/helm/gloo/crds]
groups: [enterprise.gloo.solo.io, gateway.gloo.solo.io, gateway.solo.io, gloo.solo.io, ratelimit.solo.io]
