git: https://github.com/GoogleCloudPlatform/gke-managed-certs
tags: v*
paths: [deploy/managedcertificates-crd.yaml]
groups: [networking.gke.io]
unproven: checked only against a copy that ends at 1.2.12
