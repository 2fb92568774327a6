git: https://github.com/vmware/pinniped
tags: v*
paths: [deploy/*/*.pinniped.dev_*.yaml]
groups:
  - authentication.concierge.pinniped.dev
  - config.concierge.pinniped.dev
  - config.supervisor.pinniped.dev
  - idp.supervisor.pinniped.dev
