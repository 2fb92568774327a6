# The files in config/base/crds are patched before they are installed.
git: https://github.com/metal3-io/baremetal-operator
tags: v*
paths: [config/render/capm3.yaml]
groups: [metal3.io]
