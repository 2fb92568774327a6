# GKE serves kinds and fields that no tag has.
git: https://github.com/GoogleCloudPlatform/gke-networking-api
branch: main
paths: [config/crds]
groups: [networking.gke.io]
