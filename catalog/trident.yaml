# These are the operator's kinds. Trident creates its other CRDs at run time.
git: https://github.com/NetApp/trident
tags: v*
paths: [helm/trident-operator/crds]
groups: [trident.netapp.io]
