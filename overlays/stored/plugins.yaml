# Upstream: plugin/pkg/admission: serviceaccount, priority, runtimeclass, storage/storageclass/setdefault, network/defaultingressclass
# What the admission plugins that are on by default add from other objects of the cluster.
version: 1
kind: core/Pod
path: spec
fields:
  serviceAccountName: {filled: "has(self.serviceAccount) ? self.serviceAccount : getsAccount ? 'default' : null"}
  imagePullSecrets: {filled: true}
  volumes: {filled: "getsToken ? [{'name': unknown, 'projected': unknown}] : null"}
  priority: {filled: true}
  priorityClassName: {filled: true}
  preemptionPolicy: {filled: true}
  overhead: {filled: "has(self.runtimeClassName) ? unknown : null"}
  nodeSelector: {filled: "has(self.runtimeClassName) ? unknown : null"}
  tolerations: {filled: true}
---
kind: core/Pod
path: ["spec.containers[]", "spec.initContainers[]"]
fields:
  volumeMounts:
    filled: "getsToken ? [{'name': unknown, 'readOnly': true, 'mountPath': '/var/run/secrets/kubernetes.io/serviceaccount'}] : null"
---
kind: core/PersistentVolumeClaim
fields:
  spec.storageClassName: {filled: true}
---
kind: networking.k8s.io/Ingress
fields:
  spec.ingressClassName: {filled: true}
