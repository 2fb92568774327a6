git: https://github.com/GoogleCloudPlatform/prometheus-engine
tags: v*
paths: [manifests/setup.yaml]
groups: [monitoring.googleapis.com]
