git: https://github.com/kedacore/http-add-on
tags: v*
paths: [config/crd/bases]
groups: [http.keda.sh]
