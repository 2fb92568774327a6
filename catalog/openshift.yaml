# A CRD can have one file per feature set and per API version: v1 and Default win.
# The spec comes last, for the kinds that OpenShift's own API servers serve.
git: https://github.com/openshift/api
branches: release-*
paths:
  - "*/v1/zz_generated.crd-manifests/*-Default.crd.yaml"
  - "*/v1/zz_generated.crd-manifests/*.crd.yaml"
  - "*/*/zz_generated.crd-manifests/*-Default.crd.yaml"
  - "*/*/zz_generated.crd-manifests/*.crd.yaml"
  - openapi/openapi.json
exclude:
  - example/**
  # This CRD is MicroShift's. It refuses `host: ""`, which OpenShift's own server takes and its templates write.
  - route/**
  - "**/*-CustomNoUpgrade.crd.yaml"
  - "**/*-DevPreviewNoUpgrade.crd.yaml"
  - "**/*-OKD.crd.yaml"
  - "**/*-Hypershift*.crd.yaml"
groups:
  - apiextensions.openshift.io
  - apiserver.openshift.io
  - apps.openshift.io
  - authorization.openshift.io
  - build.openshift.io
  - cloud.network.openshift.io
  - config.openshift.io
  - console.openshift.io
  - controlplane.operator.openshift.io
  - etcd.openshift.io
  - helm.openshift.io
  - image.openshift.io
  - imageregistry.operator.openshift.io
  - ingress.operator.openshift.io
  - insights.openshift.io
  - machine.openshift.io
  - machineconfiguration.openshift.io
  - monitoring.openshift.io
  - network.openshift.io
  - network.operator.openshift.io
  - oauth.openshift.io
  - operator.openshift.io
  - project.openshift.io
  - quota.openshift.io
  - route.openshift.io
  - samples.operator.openshift.io
  - security.internal.openshift.io
  - security.openshift.io
  - sharedresource.openshift.io
  - template.openshift.io
  - user.openshift.io
