# Upstream: pkg/apis/apps/validation/validation.go: ValidateStatefulSetSpec, ValidatePodTemplateSpecForStatefulSet
version: 1
topic: stateful-set
type: apps.v1.StatefulSetSpec
sample:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    selector: {matchLabels: {app: db}}
    template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}}
fields:
  serviceName: {format: dns-label, since: "1.33"}
  podManagementPolicy:
    default: OrderedReady
    enum: {OrderedReady: start and stop pods one by one, Parallel: start and stop pods all at once}
  ordinals: {dropped: true, gateOff: StatefulSetStartOrdinal}
  ordinals.start: {minimum: 0, gateOn: StatefulSetStartOrdinal}
  persistentVolumeClaimRetentionPolicy: {dropped: true, gateOff: StatefulSetAutoDeletePVC}
  template.spec: {unchecked: true, until: "1.33", accept: [{containers: []}]}
  volumeClaimTemplates: {unchecked: true, until: "1.33", accept: [[{}]]}
  # The controller overwrites these two.
  template.spec.hostname: {unchecked: true, accept: [Not read]}
  template.spec.subdomain: {unchecked: true, accept: [Not read]}
  # A claim template replaces the volume of the same name before the check. A schema cannot compare the names,
  # but names that start differently are different.
  template.spec.volumes:
    uncheckedIf: >-
      ['^a', '^b', '^c', '^d', '^e', '^[fg]', '^[h-j]', '^k', '^l', '^m', '^[no]', '^[pq]', '^r', '^s', '^t', '^[^a-t]']
      .exists(start, self.volumeClaimTemplates.exists(t, t.metadata.name.matches(start))
      && self.template.spec.volumes.exists(v, v.name.matches(start)))
      && !isDistinct(self.volumeClaimTemplates.map(t, t.metadata.name) + self.template.spec.volumes.map(v, v.name).distinct())
    since: "1.34"
    with:
      volumeClaimTemplates:
        - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    accept: [[{name: data, hostPath: {}}]]
    reject: [[{name: logs, hostPath: {}}]]
---
type: apps.v1.StatefulSetSpec
path: volumeClaimTemplates[]
since: "1.34"
given:
  spec:
    volumeClaimTemplates:
      - metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
fields:
  # The name becomes that of a volume.
  metadata.name: {required: true, format: dns-label}
  status: {unchecked: true, accept: [{phase: any}]}
---
# Claim templates count as volumes.
type: apps.v1.StatefulSetSpec
since: "1.34"
with: {template: {spec: {containers: [{name: db, image: db, volumeMounts: [{name: data, mountPath: /data}]}]}}}
rules:
  - id: stateful-set/mount-names-a-volume
    rule: >-
      (self.template.spec.containers + self.template.spec.initContainers).all(c, (c.volumeMounts + c.volumeDevices).all(m,
      self.template.spec.volumes.exists(v, v.name == m.name) || self.volumeClaimTemplates.exists(t, t.metadata.name == m.name)))
    message: each name in volumeMounts and volumeDevices must be that of one of the volumes or volumeClaimTemplates
    inexpressible: looks a name up in another list
    formerly: stateful-set/mount-needs-volumes
    onUpdate: ratchet
    accept:
      - volumeClaimTemplates:
          - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    reject: [{template: {spec: {volumes: [{name: logs}]}}}, {volumeClaimTemplates: []}]
---
type: apps.v1.StatefulSetUpdateStrategy
at: spec.updateStrategy
fields:
  type:
    default: RollingUpdate
    enum: {RollingUpdate: replace pods from the highest ordinal down, OnDelete: replace a pod only when it is deleted}
  rollingUpdate.partition: {minimum: 0}
  rollingUpdate.maxUnavailable: {dropped: true, gateOff: MaxUnavailableStatefulSet}
rules:
  - id: stateful-set/on-delete-no-rolling-update
    rule: self.type != 'OnDelete' || !has(self.rollingUpdate)
    field: rollingUpdate
    message: unset when type is OnDelete
    accept: [{type: OnDelete}, {rollingUpdate: {}}]
    reject: [{type: OnDelete, rollingUpdate: {}}]
---
type: apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy
at: spec.persistentVolumeClaimRetentionPolicy
gateOn: StatefulSetAutoDeletePVC
fields:
  whenDeleted: {default: Retain, enum: {Retain: keep the claims, Delete: delete the claims with the StatefulSet}}
  whenScaled: {default: Retain, enum: {Retain: keep the claims, Delete: delete the claims of removed pods}}
