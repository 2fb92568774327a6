# GKE serves kinds and fields that no tag has.
git: https://github.com/GoogleCloudPlatform/gke-gateway-api
branch: main
paths: [config/crd]
groups: [networking.gke.io]
