- id: kubeschema
  name: kubeschema check
  description: Checks Kubernetes manifests as the API server would
  entry: kubeschema check
  language: rust
  files: \.(ya?ml|json)$
  # One process must see both a CRD and its resources.
  require_serial: true
