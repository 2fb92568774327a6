# Talos builds its CRD in Go; this file is the expected output in that code's test.
git: https://github.com/siderolabs/talos
tags: v*
paths:
  - internal/app/machined/pkg/controllers/k8s/internal/k8stemplates/testdata/talos-service-account-crd.yaml
groups: [talos.dev]
