git: https://github.com/nginx/kubernetes-ingress
tags: v*
paths: [config/crd/bases]
groups: [appprotect.f5.com, appprotectdos.f5.com, externaldns.nginx.org, k8s.nginx.org]
