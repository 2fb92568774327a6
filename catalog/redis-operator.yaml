git: https://github.com/OT-CONTAINER-KIT/redis-operator
tags: v*
paths: [config/crd/bases]
groups: [redis.redis.opstreelabs.in]
