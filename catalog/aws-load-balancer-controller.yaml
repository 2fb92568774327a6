git: https://github.com/kubernetes-sigs/aws-load-balancer-controller
tags: v*
paths: [helm/aws-load-balancer-controller/crds]
groups: [aga.k8s.aws, elbv2.k8s.aws, gateway.k8s.aws]
