git: https://github.com/home-operations/kopiur
tags: "*"
paths: [deploy/crds]
exclude: [deploy/crds/all-crds.yaml]
groups: [kopiur.home-operations.com]
unproven: no copy of the repository was at hand; its paths were read from an index of its files
