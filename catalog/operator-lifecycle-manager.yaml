git: https://github.com/operator-framework/operator-lifecycle-manager
tags: v*
paths: [deploy/chart/crds]
groups: [operators.coreos.com]
