git: https://github.com/aws-controllers-k8s/apigatewayv2-controller
tags: v*
paths: [config/crd/bases]
groups: [apigatewayv2.services.k8s.aws]
