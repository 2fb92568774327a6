git: https://github.com/haproxytech/kubernetes-ingress
tags: v*
paths: [crs/definition]
groups: [ingress.v1.haproxy.org, ingress.v3.haproxy.org]
