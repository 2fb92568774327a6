git: https://github.com/longhorn/longhorn
tags: v*
paths: [deploy/longhorn.yaml]
groups: [longhorn.io]
