# Also holds the kinds that Kong Ingress Controller reads, such as KongPlugin.
git: https://github.com/Kong/kong-operator
tags: v*
paths:
  - config/crd/kong-operator
  - config/crd/gateway-operator
  - config/crd/ingress-controller
  - config/crd/ingress-controller-incubator
groups:
  - configuration.konghq.com
  - eventgateway.konghq.com
  - gateway-operator.konghq.com
  - incubator.ingress-controller.konghq.com
  - konnect.konghq.com
