git: https://github.com/sigstore/policy-controller
tags: v*
paths: [config/300-*.yaml]
groups: [policy.sigstore.dev]
