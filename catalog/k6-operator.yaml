# The files in config/crd/bases are patched before they are installed.
git: https://github.com/grafana/k6-operator
tags: v*
paths: [bundle.yaml]
groups: [k6.io]
