git: https://github.com/tektoncd/pipeline
tags: v*
paths: [config/300-crds, config/300-*.yaml]
groups: [resolution.tekton.dev, tekton.dev]
