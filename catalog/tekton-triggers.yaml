git: https://github.com/tektoncd/triggers
tags: v*
paths: [config/300-*.yaml]
groups: [triggers.tekton.dev]
