git: https://github.com/authzed/spicedb-operator
tags: v*
paths: [config/crds]
groups: [authzed.com]
