git: https://github.com/knative/eventing
tags: knative-v*
paths: [config/core/resources, config/channels/in-memory-channel/resources]
groups:
  - eventing.knative.dev
  - flows.knative.dev
  - messaging.knative.dev
  - sinks.knative.dev
  - sources.knative.dev
