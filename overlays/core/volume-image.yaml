# Upstream: pkg/apis/core/validation/validation.go: validateImageVolumeSource, ValidateVolumeMounts
# Upstream: pkg/api/pod/util.go: dropImageVolumes
# Volumes made from an image, and what they change for a pod's mounts.
version: 1
topic: image-volume
type: core.v1.ImageVolumeSource
gateOn: ImageVolume
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    containers: [{name: app, image: app}]
    volumes: [{name: model, image: {reference: model}}, {name: data, emptyDir: {}}]
fields:
  pullPolicy:
    enum:
      Always: ask the registry at every start
      IfNotPresent: pull only if the node lacks the image
      Never: use only what the node has
  reference: {required: true, since: "1.37"}
---
# Before 1.37 a template may leave the reference out.
type: core.v1.ImageVolumeSource
within: [Pod]
gateOn: ImageVolume
until: "1.36"
fields:
  reference: {required: true}
---
type: core.v1.PodSpec
gateOn: ImageVolume
rules:
  - id: image-volume/no-sub-path
    rule: >-
      [self.containers, self.initContainers].all(list, list.all(c, c.volumeMounts.all(m,
        !has(m.subPath) && !has(m.subPathExpr) || !self.volumes.exists(v, has(v.image) && v.name == m.name))))
    message: a pod that mounts its image volumes without subPath and subPathExpr
    inexpressible: looks a name up in another list
    until: "1.32"
    accept: [{containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data, subPath: a}]}]}]
    reject: [{containers: [{name: app, image: app, volumeMounts: [{name: model, mountPath: /model, subPath: a}]}]}]
  - id: image-volume/no-bind-mount-options
    rule: >-
      [self.containers, self.initContainers].all(list, list.all(c, c.volumeMounts.all(m,
        !has(m.bindMountOptions) || !self.volumes.exists(v, has(v.image) && v.name == m.name))))
    message: a pod that mounts its image volumes without bindMountOptions
    inexpressible: looks a name up in another list
    gateOn: VolumeBindMountOptions
    accept: [{containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data, bindMountOptions: [noexec]}]}]}]
    reject: [{containers: [{name: app, image: app, volumeMounts: [{name: model, mountPath: /model, bindMountOptions: [noexec]}]}]}]
---
# With the gate off, all mounts of such a pod are unchecked, yet the server discards only those of the image volumes.
type: core.v1.PodSpec
gateOff: ImageVolume
since: "1.31"
rules:
  - id: image-volume/other-mounts-valid
    rule: >-
      !self.volumes.exists(v, has(v.image)) ||
      [self.containers, self.initContainers].all(list, list.all(c, c.volumeMounts.all(m,
        has(m.mountPath) && m.subPath.is('descending-path') && m.subPathExpr.is('descending-path') &&
        !(has(m.subPath) && has(m.subPathExpr)) && m.mountPropagation in ['', 'None', 'HostToContainer', 'Bidirectional'] ||
        self.volumes.exists(v, has(v.image) && v.name == m.name))))
    message: a pod whose mounts each have a mountPath, at most one relative subPath or subPathExpr, and a known mountPropagation
    inexpressible: looks a name up in another list, to pass over the mounts that the server discards
    spotChecks: 0
    accept: [{containers: [{name: app, image: app, volumeMounts: [{name: model, mountPath: /model}]}]}]
    reject:
      - {containers: [{name: app, image: app, volumeMounts: [{name: model, mountPath: /model}, {name: data}]}]}
      - {containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data, subPath: /a}]}]}
---
topic: mount
type: core.v1.Container
gateOn: ImageVolume
given: {spec: {volumes: [{name: data, emptyDir: {}}]}}
rules:
  - id: mount/bidirectional-needs-privileged
    rule: self.securityContext.privileged || self.volumeMounts.all(m, m.mountPropagation != 'Bidirectional')
    field: volumeMounts
    message: without Bidirectional mountPropagation unless securityContext.privileged is true
    with: {volumeMounts: [{name: data, mountPath: /data, mountPropagation: Bidirectional}]}
    accept: [{securityContext: {privileged: true}}]
    reject: [{}, {securityContext: {privileged: false}}]
