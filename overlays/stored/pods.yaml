# Upstream: pkg/apis/core/v1/defaults.go: SetDefaults_Container, SetDefaults_Pod
# Defaults that depend on another field. These replace what overlays/generated/stored.yaml says.
version: 1
type: core.v1.Container
fields:
  # An image that is no valid reference has no tag either, so it does not count as latest.
  imagePullPolicy:
    filled: >-
      self.image.matches('^(([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?([.][a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)(:[0-9]+)?/)?[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*(:latest(@.*)?)?$')
      ? 'Always' : 'IfNotPresent'
---
type: core.v1.ResourceRequirements
within: ["Pod:spec.containers", "Pod:spec.initContainers"]
fields:
  requests: {filled: self.limits}
