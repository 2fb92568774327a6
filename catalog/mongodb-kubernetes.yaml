git: https://github.com/mongodb/mongodb-kubernetes
tags: "*"
paths: [public/crds.yaml]
groups: [ai.mongodb.com, mongodb.com, mongodbcommunity.mongodb.com]
