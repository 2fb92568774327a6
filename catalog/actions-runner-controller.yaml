# The v* tags stopped at 0.27; these tags hold the older actions.summerwind.dev kinds too.
git: https://github.com/actions/actions-runner-controller
tags: gha-runner-scale-set-*
paths: [config/crd/bases]
groups: [actions.github.com, actions.summerwind.dev]
