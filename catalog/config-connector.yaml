git: https://github.com/GoogleCloudPlatform/k8s-config-connector
tags: [v*, "*"]
paths: [config/crds/resources, operator/config/crd/bases]
groups: ["*.cnrm.cloud.google.com"]
