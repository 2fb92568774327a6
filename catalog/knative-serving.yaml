git: https://github.com/knative/serving
tags: knative-v*
paths: [config/core/300-resources]
groups: [autoscaling.internal.knative.dev, serving.knative.dev]
