- id: kubeschema
  name: kubeschema check
  description: Checks Kubernetes manifests as the API server would
  # pre-commit passes only the changed files, and splits a long list between runs. So each run looks for CRDs and targets itself.
  entry: kubeschema check --find-crds .
  # At a release, pip takes its wheel and needs no Rust. See release/wheel_backend.py.
  language: python
  files: (\.(ya?ml|json)|(^|/)Kustomization)$
  # One run already uses every core.
  require_serial: true
