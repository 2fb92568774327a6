git: https://github.com/FairwindsOps/rbac-manager
tags: v*
paths: [deploy/*_crd.yaml]
groups: [rbacmanager.reactiveops.io]
