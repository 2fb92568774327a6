git: https://github.com/projectcapsule/capsule
tags: v*
paths: [charts/capsule/crds]
groups: [capsule.clastix.io]
