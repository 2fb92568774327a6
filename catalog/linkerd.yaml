# In git the CRDs are Helm templates.
chart: https://helm.linkerd.io/edge/linkerd-crds
groups: [linkerd.io, policy.linkerd.io, workload.linkerd.io]
unproven: the published chart was not downloaded; its source in git was rendered and built
