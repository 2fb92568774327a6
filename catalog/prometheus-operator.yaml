# Only the -full folder has AlertmanagerConfig v1beta1.
git: https://github.com/prometheus-operator/prometheus-operator
tags: v*
paths: [example/prometheus-operator-crd-full, example/prometheus-operator-crd]
groups: [monitoring.coreos.com]
