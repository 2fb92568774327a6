git: https://github.com/nats-io/nack
tags: v*
paths: [deploy/crds.yml]
groups: [jetstream.nats.io]
