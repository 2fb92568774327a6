git: https://github.com/open-policy-agent/gatekeeper
tags: v*
paths: [charts/gatekeeper/crds]
groups:
  - config.gatekeeper.sh
  - connection.gatekeeper.sh
  - expansion.gatekeeper.sh
  - externaldata.gatekeeper.sh
  - mutations.gatekeeper.sh
  - status.gatekeeper.sh
  - syncset.gatekeeper.sh
  - templates.gatekeeper.sh
