git: https://github.com/ariga/atlas-operator
tags: v*
paths: [config/crd/bases]
groups: [db.atlasgo.io]
