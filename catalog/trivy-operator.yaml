git: https://github.com/aquasecurity/trivy-operator
tags: v*
paths: [deploy/helm/crds]
groups: [aquasecurity.github.io]
