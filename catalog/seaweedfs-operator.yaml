git: https://github.com/seaweedfs/seaweedfs-operator
tags: "*"
paths: [config/crd/bases]
groups: [seaweed.seaweedfs.com]
