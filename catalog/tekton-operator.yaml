# The generated CRDs are installed only by the releases that lack the others.
git: https://github.com/tektoncd/operator
tags: v*
paths: [config/base/*_crd.yaml, config/*/base/*_crd.yaml, config/base/generated-crds]
groups: [operator.tekton.dev]
