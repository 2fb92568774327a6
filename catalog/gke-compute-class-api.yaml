# GKE serves kinds and fields that no tag has.
git: https://github.com/GoogleCloudPlatform/compute-class-api
branch: master
paths: [cloud.google.com_*.yaml]
groups: [cloud.google.com]
