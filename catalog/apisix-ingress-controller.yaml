git: https://github.com/apache/apisix-ingress-controller
tags: ["*", v*]
paths: [config/crd/bases, samples/deploy/crd/v1]
groups: [apisix.apache.org]
