git: https://github.com/Azure/application-gateway-kubernetes-ingress
tags: "*"
paths: [helm/ingress-azure/crds]
groups: [appgw.ingress.azure.io, appgw.ingress.k8s.io]
