# The files under vendor are installed through links, which are not followed.
git: https://github.com/knative/serving
tags: knative-v*
paths: [config/core/300-resources, vendor/knative.dev/caching/config, vendor/knative.dev/networking/config]
groups:
  - autoscaling.internal.knative.dev
  - caching.internal.knative.dev
  - networking.internal.knative.dev
  - serving.knative.dev
