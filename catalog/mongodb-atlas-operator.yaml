# The operator's own tags lack their release's CRDs. The files under templates are plain YAML.
git: https://github.com/mongodb/helm-charts
tags: mongodb-atlas-operator-crds-*
paths: [charts/atlas-operator-crds/templates]
groups: [atlas.generated.mongodb.com, atlas.mongodb.com]
