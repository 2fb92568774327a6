# No CRD defines these kinds, so their schemas are in kustomize/. `cargo xtask kustomize` holds them to the program.
git: https://github.com/kubernetes-sigs/kustomize
groups: [kustomize.config.k8s.io]
