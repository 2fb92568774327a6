# Only version 2 has the group traefik.containo.us.
git: https://github.com/traefik/traefik
tags: v*
paths: [docs/content/reference/dynamic-configuration/kubernetes-crd-definition-v1.yml]
groups: [traefik.containo.us, traefik.io]
