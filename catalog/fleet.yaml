# The file under templates is plain YAML.
git: https://github.com/rancher/fleet
tags: v*
paths: [charts/fleet-crd/templates/crds.yaml]
groups: [fleet.cattle.io]
