git: https://github.com/kyverno/kyverno
tags: v*
paths: [config/crds]
exclude: [config/crds/policyreport/**, config/crds/**/wgpolicyk8s.io_*.yaml]
groups: [kyverno.io, policies.kyverno.io, reports.kyverno.io]
