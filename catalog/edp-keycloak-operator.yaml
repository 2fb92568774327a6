git: https://github.com/epam/edp-keycloak-operator
tags: v*
paths: [config/crd/bases]
groups: [v1.edp.epam.com]
