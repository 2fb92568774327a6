# Its tags end in a build number, as a pre-release's do.
git: https://github.com/RedisLabs/redis-enterprise-k8s-docs
branch: master
paths: [crds]
groups: [app.redislabs.com]
