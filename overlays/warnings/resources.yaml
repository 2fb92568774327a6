# Upstream: pkg/registry/core/resourcequota/strategy.go: WarningsOnCreate
# Upstream: pkg/registry/resource/resourceslice/strategy.go: WarningsOnCreate
# Quotas, and the drivers of devices.
version: 1
topic: warning
type: core.v1.ResourceQuotaSpec
path: hard
since: "1.35"
sample: {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}}
at: spec.hard
rules:
  # cpu and memory are short for their requests, unless those are given too.
  - id: warning/quota-requests-above-limits
    severity: warning
    rule: >-
      self.all(k, cel.bind(limit, 'limits.' + k.replace('requests.', ''),
        !(k in ['requests.cpu', 'requests.memory', 'requests.storage', 'requests.ephemeral-storage'] ||
          k in ['cpu', 'memory'] && !(('requests.' + k) in self)) ||
        !(limit in self) || !quantity(self[k]).isGreaterThan(quantity(self[limit]))))
    message: at most the quota for the limits of this resource, since no pod requests more than its limit
    accept: [{requests.cpu: 1, limits.cpu: 1000m}, {requests.cpu: 2}, {cpu: 2, requests.cpu: 1, limits.cpu: 1}]
    reject: [{requests.cpu: 2, limits.cpu: 1}, {memory: 1Gi, limits.memory: 1G}]
---
type: resource.*.ResourceSliceSpec
path: driver
since: "1.35"
sample:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: node-1-gpu}
  spec: {driver: gpu.example.com, pool: {name: node-1, resourceSliceCount: 1}, nodeName: node-1}
rules:
  - id: warning/driver-case
    severity: warning
    rule: self == self.lowerAscii()
    message: in lower case
    accept: [gpu.example.com]
    reject: [GPU.example.com]
