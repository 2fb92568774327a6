git: https://github.com/openreports/reports-api
tags: v*
paths: [config/crd]
groups: [openreports.io]
