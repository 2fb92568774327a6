git: https://github.com/fluxcd/flagger
tags: v*
paths: [artifacts/flagger/crd.yaml]
groups: [flagger.app]
