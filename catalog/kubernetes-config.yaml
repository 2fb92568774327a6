# The files that Kubernetes' own programs read. No CRD defines these kinds, so their schemas are in kubernetes-config/, and
# their rules in overlays/config/. `cargo xtask configs` holds them to the programs.
git: https://github.com/kubernetes/kubernetes
groups:
  - apiserver.config.k8s.io
  - apiserver.k8s.io
  - audit.k8s.io
  - eventratelimit.admission.k8s.io
  - kubeadm.k8s.io
  - kubelet.config.k8s.io
  - kubeproxy.config.k8s.io
  - kubescheduler.config.k8s.io
  - pod-security.admission.config.k8s.io
  - podtolerationrestriction.admission.k8s.io
  - resourcequota.admission.k8s.io
