git: https://github.com/istio/api
tags: [v*, "*"]
paths: [kubernetes/customresourcedefinitions.gen.yaml]
groups: [extensions.istio.io, networking.istio.io, security.istio.io, telemetry.istio.io]
