git: https://github.com/keycloak/keycloak-k8s-resources
tags: "*"
paths: [kubernetes/*.k8s.keycloak.org-v1.yml]
groups: [k8s.keycloak.org]
unproven: checked only against a copy that ends at 26.0.0
