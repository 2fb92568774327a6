git: https://github.com/nginx/nginx-gateway-fabric
tags: v*
paths: [config/crd/bases]
groups: [gateway.nginx.org]
