# Only the CDI kind: the operator creates DataVolume and the other CRDs at run time.
git: https://github.com/kubevirt/containerized-data-importer
tags: v*
asset: https://github.com/kubevirt/containerized-data-importer/releases/download/{tag}/cdi-operator.yaml
groups: [cdi.kubevirt.io]
unproven: the release's asset was not downloaded
