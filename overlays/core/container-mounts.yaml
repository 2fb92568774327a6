# Upstream: pkg/apis/core/validation/validation.go: ValidateVolumeMounts, ValidateVolumeDevices
# How containers use the pod's volumes.
version: 1
topic: mount
type: core.v1.VolumeMount
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    volumes: [{name: data, emptyDir: {}}, {name: disk, persistentVolumeClaim: {claimName: disk}}]
    containers:
      - name: app
        image: app
        securityContext: {privileged: true}
        volumeMounts: [{name: data, mountPath: /data}]
        volumeDevices: [{name: disk, devicePath: /dev/xvda}]
fields:
  # A mount names a volume, so its name must be one that a volume can have.
  name: {required: true, format: dns-label, accept: [data]}
  mountPath: {required: true}
  subPath: {format: descending-path}
  subPathExpr: {format: descending-path}
  mountPropagation:
    enum:
      None: later mounts are not shared
      HostToContainer: the container sees the node's later mounts
      Bidirectional: the node sees the container's mounts too
  recursiveReadOnly:
    - {dropped: true, gateOff: RecursiveReadOnlyMounts}
    - enum:
        Disabled: mounts beneath this one may be writable
        IfPossible: make them read-only where the runtime can
        Enabled: make them read-only, or fail
      gateOn: RecursiveReadOnlyMounts
      with: {readOnly: true}
rules:
  - id: mount/one-sub-path
    atMostOneOf: [subPath, subPathExpr]
    accept: [{subPath: logs, subPathExpr: ""}]
    reject: [{subPath: logs, subPathExpr: $(POD)}]
  - id: mount/recursive-needs-read-only
    rule: "!(self.recursiveReadOnly in ['Enabled', 'IfPossible']) || self.readOnly && self.mountPropagation in ['', 'None']"
    field: recursiveReadOnly
    message: Disabled unless readOnly is true and mountPropagation is None or unset
    gateOn: RecursiveReadOnlyMounts
    accept: [{recursiveReadOnly: Disabled}, {recursiveReadOnly: Enabled, readOnly: true, mountPropagation: None}]
    reject: [{recursiveReadOnly: IfPossible}, {recursiveReadOnly: Enabled, readOnly: true, mountPropagation: HostToContainer}]
---
topic: device
type: core.v1.VolumeDevice
fields:
  name: {required: true, format: dns-label, accept: [disk]}
  devicePath: {required: true, format: path-without-backsteps}
---
type: core.v1.Container
fields:
  volumeMounts: {unique: [mountPath]}
  volumeDevices:
    - {unique: [name], id: device/names-distinct}
    - {unique: [devicePath], id: device/paths-distinct}
rules:
  - id: device/not-also-mounted
    rule: self.volumeDevices.all(d, self.volumeMounts.all(m, m.name != d.name && m.mountPath != d.devicePath))
    field: volumeDevices
    message: different from the volumeMounts in name and in path
    inexpressible: compares the items of two lists
    accept: [{volumeMounts: []}]
    reject: [{volumeMounts: [{name: disk, mountPath: /disk}]}, {volumeMounts: [{name: data, mountPath: /dev/xvda}]}]
---
# The server may discard the mounts of an image volume. A rule cannot see that dropped field, so this is a patch.
topic: mount
type: core.v1.PodSpec
fields:
  ".":
    id: mount/bidirectional-needs-privileged
    gateOff: ImageVolume
    inexpressible: not checked in a pod with an image volume, whose mounts the server may discard
    patch:
      if:
        required: [volumes]
        properties:
          volumes: {type: array, contains: {type: object, required: [image], properties: {image: {type: object}}}}
      else:
        properties:
          containers: &unprivileged
            items:
              if:
                required: [securityContext]
                properties:
                  securityContext: {type: object, required: [privileged], properties: {privileged: {const: true}}}
              else:
                properties:
                  volumeMounts:
                    items:
                      properties:
                        mountPropagation:
                          if: {const: Bidirectional}
                          then: {const: None or HostToContainer unless securityContext.privileged is true}
          initContainers: *unprivileged
    accept:
      - volumes: [{name: data}]
        containers:
          - name: app
            image: app
            securityContext: {privileged: true}
            volumeMounts: &shared [{name: data, mountPath: /data, mountPropagation: Bidirectional}]
    reject:
      - {volumes: [{name: data}], containers: [{name: app, image: app, volumeMounts: *shared}]}
      - volumes: [{name: data}]
        containers: [{name: app, image: app}]
        initContainers: [{name: setup, image: app, securityContext: {privileged: false}, volumeMounts: *shared}]
---
# A StatefulSet's claim templates count as volumes.
type: core.v1.PodSpec
except: [StatefulSet]
rules:
  - id: mount/names-a-volume
    rule: (self.containers + self.initContainers).all(c, c.volumeMounts.all(m, self.volumes.exists(v, v.name == m.name)))
    message: each name in volumeMounts must be the name of one of the volumes
    inexpressible: looks a name up in another list
    formerly: mount/needs-volumes
    accept: [{}]
    reject:
      - {containers: [{name: app, image: app, volumeMounts: [{name: other, mountPath: /data}]}]}
      - {volumes: [], containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}
  - id: device/names-a-claim-volume
    rule: >-
      (self.containers + self.initContainers).all(c, c.volumeDevices.all(d,
        self.volumes.exists(v, v.name == d.name && (has(v.persistentVolumeClaim) || has(v.ephemeral)))))
    message: each name in volumeDevices must be the name of a persistentVolumeClaim or ephemeral volume
    inexpressible: looks a name up in another list
    spotChecks: 2
    formerly: device/needs-claim-volume
    accept: [{}]
    reject: [{containers: [{name: app, image: app, volumeDevices: [{name: data, devicePath: /dev/xvda}]}]}]
