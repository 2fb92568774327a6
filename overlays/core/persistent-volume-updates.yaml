# Upstream: pkg/apis/core/validation/validation.go: ValidatePersistentVolumeClaimUpdate, validateStorageClassUpgradeFromAnnotation,
#   validateStorageClassUpgradeFromNil, ValidatePersistentVolumeUpdate, validatePvNodeAffinity
# Upstream: pkg/api/persistentvolumeclaim/util.go: EnforceDataSourceBackwardsCompatibility, NormalizeDataSources
# A claim is taken to be bound, to a volume of the size that it asked for, and its class to allow expansion.
version: 1
topic: claim
kind: core/PersistentVolumeClaim
sample:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
fields:
  spec:
    immutable: true
    accept: [{accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: {requests: {storage: 1Gi}}}]
    reject:
      - {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
      - {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}}
rules:
  # The class may move from the old annotation into the field.
  - id: claim/class-annotation-stays
    rule: >-
      ['volume.beta.kubernetes.io/storage-class'].all(k,
      k in oldSelf.metadata.annotations && !has(oldSelf.spec.storageClassName) && has(self.spec.storageClassName)
      ? self.spec.storageClassName == oldSelf.metadata.annotations[k] &&
        (!(k in self.metadata.annotations) || self.metadata.annotations[k] == oldSelf.metadata.annotations[k])
      : self.metadata.annotations[k] == oldSelf.metadata.annotations[k])
    field: metadata.annotations
    message: must keep the class in volume.beta.kubernetes.io/storage-class, or move it unchanged to spec.storageClassName
    from: {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: fast}}}
    accept: [{spec: {storageClassName: fast}}, {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: fast}}}]
    reject: [{}, {spec: {storageClassName: slow}}, {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: slow}}}]
---
kind: core/PersistentVolumeClaim
path: spec
fields:
  resources.requests: {immutable: false, accept: [{storage: 2Gi}]}
  # Only the cluster knows the volume and the class that it chose.
  volumeName: {immutable: has(oldSelf.volumeName), message: once it is set, from: a, accept: [a], reject: [b, null]}
  storageClassName: {immutable: false, from: fast, accept: [fast]}
  volumeAttributesClassName: {immutable: false, gateOn: VolumeAttributesClass, from: slow, accept: [fast]}
  # Each is a copy of the other, so claim/data-source-stays compares them.
  dataSource: {immutable: false, accept: [{kind: Backup, name: discarded}]}
  dataSourceRef: {immutable: false, gateOn: AnyVolumeDataSource, from: &a {kind: PersistentVolumeClaim, name: a}, accept: [*a]}
rules:
  - id: claim/storage-only-grows
    rule: >-
      !('storage' in self.resources.requests) || !('storage' in oldSelf.resources.requests) ||
      !quantity(self.resources.requests['storage']).isLessThan(quantity(oldSelf.resources.requests['storage']))
    field: resources.requests.storage
    message: at least what it was, since a volume cannot shrink
    accept: [{resources: {requests: {storage: 1024Mi}}}, {resources: {requests: {storage: 2Gi}}}]
    reject: [{resources: {requests: {storage: 1G}}}]
  - id: claim/other-requests-stay
    rule: >-
      [self, oldSelf].all(s, s.resources.requests.all(k, k == 'storage' ||
      k in self.resources.requests && k in oldSelf.resources.requests &&
      quantity(self.resources.requests[k]).compareTo(quantity(oldSelf.resources.requests[k])) == 0))
    field: resources.requests
    message: as they were, except for storage
    from: {resources: {requests: {iops: 1k}}}
    accept: [{resources: {requests: {iops: 1000}}}]
    reject: [{}, {resources: {requests: {iops: 2k}}}]
  - id: claim/class-stays
    rule: "!has(oldSelf.storageClassName) || has(self.storageClassName) && self.storageClassName == oldSelf.storageClassName"
    field: storageClassName
    message: must stay as it was, since a claim cannot move to another class
    from: {storageClassName: fast}
    accept: [{storageClassName: fast}]
    reject: [{storageClassName: slow}, {storageClassName: ""}, {}]
  # Later releases allow it until the class has been applied, which only the status tells.
  - id: claim/attributes-class-not-removed
    rule: >-
      !has(oldSelf.volumeAttributesClassName) || self.volumeAttributesClassName != '' ||
      has(self.volumeAttributesClassName) && oldSelf.volumeAttributesClassName == ''
    field: volumeAttributesClassName
    message: must name a class, since a claim that has one cannot go back to none
    gateOn: VolumeAttributesClass
    until: "1.33"
    from: {volumeAttributesClassName: slow}
    accept: [{volumeAttributesClassName: fast}]
    reject: [{}, {volumeAttributesClassName: ""}]
  # A claim's source is its dataSourceRef, or else a dataSource of a kind that the server does not discard. If the
  # manifest had only one of the two, the server's copy brings it back once it is removed.
  - id: claim/data-source-stays
    rule: >-
      self.dataSourceRef.__namespace__ != '' || oldSelf.dataSourceRef.__namespace__ != '' ||
      [[oldSelf, self].map(s,
        has(s.dataSourceRef) ? [s.dataSourceRef.apiGroup, s.dataSourceRef.kind, s.dataSourceRef.name]
        : s.dataSource.apiGroup + '/' + s.dataSource.kind in ['/PersistentVolumeClaim', 'snapshot.storage.k8s.io/VolumeSnapshot']
        ? [s.dataSource.apiGroup, s.dataSource.kind, s.dataSource.name] : [])]
      .all(sources, sources[0] == sources[1] &&
        (size(sources[0]) == 0 || !has(self.dataSource) || !has(oldSelf.dataSource) || self.dataSource == oldSelf.dataSource) ||
        size(sources[1]) == 0 && (has(self.dataSource) ? sources[0] == [self.dataSource.apiGroup, self.dataSource.kind, self.dataSource.name]
        : !has(oldSelf.dataSource) || !has(oldSelf.dataSourceRef)))
    message: a claim with the dataSource and dataSourceRef that it was created with
    gateOn: AnyVolumeDataSource
    from: {dataSource: *a}
    accept: [{}, {dataSourceRef: *a}, {dataSource: *a, dataSourceRef: *a}]
    reject: [{dataSource: {kind: PersistentVolumeClaim, name: b}}, {dataSource: {kind: Backup, name: a}}]
  - id: claim/other-namespace-source-stays
    rule: self.dataSourceRef.__namespace__ == '' && oldSelf.dataSourceRef.__namespace__ == '' || self.dataSourceRef == oldSelf.dataSourceRef
    field: dataSourceRef
    message: must stay as it was, since a claim's source cannot change
    gateOn: [AnyVolumeDataSource, CrossNamespaceVolumeDataSource]
    from: {dataSourceRef: &elsewhere {kind: PersistentVolumeClaim, name: a, namespace: other}}
    accept: [{dataSourceRef: *elsewhere}]
    reject: [{}, {dataSourceRef: *a}]
  # With the gate off, the server discards such a reference only if the claim has no source yet.
  - id: claim/other-namespace-source-stays
    rule: self.dataSourceRef.__namespace__ == '' || oldSelf.dataSourceRef.__namespace__ != '' || !has(oldSelf.dataSourceRef)
    field: dataSourceRef
    message: must stay as it was, since a claim's source cannot change
    since: "1.29"
    gateOn: AnyVolumeDataSource
    gateOff: CrossNamespaceVolumeDataSource
    from: {dataSourceRef: *a}
    reject: [{dataSourceRef: *elsewhere}]
---
# What is not listed here is the volume's source, or its volumeMode.
topic: persistent-volume
kind: core/PersistentVolume
sample:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: data}
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: csi.example.com, volumeHandle: a}}
fields:
  spec:
    immutable: true
    reject:
      - {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: csi.example.com, volumeHandle: b}}
      - {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: csi.example.com, volumeHandle: a}, volumeMode: Block}
---
kind: core/PersistentVolume
path: spec
fields:
  accessModes: {immutable: false, accept: [[ReadWriteMany]]}
  capacity: {immutable: false, accept: [{storage: 1Mi}]}
  claimRef: {immutable: false, accept: [{namespace: default, name: data}]}
  mountOptions: {immutable: false, accept: [[noatime]]}
  persistentVolumeReclaimPolicy: {immutable: false, accept: [Delete]}
  storageClassName: {immutable: false, accept: [fast]}
  volumeAttributesClassName: {immutable: false, gateOn: VolumeAttributesClass, accept: [fast]}
  csi.controllerExpandSecretRef:
    immutable: has(oldSelf.csi.controllerExpandSecretRef)
    message: once it is set
    from: {namespace: default, name: a}
    reject: [{namespace: default, name: b}, null]
  nodeAffinity:
    - immutable: has(oldSelf.nodeAffinity)
      message: once it is set
      gateOff: MutablePVNodeAffinity
      from: &zone-a {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}
      accept: [*zone-a]
      reject: [null, &zone-b {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [b]}]}]}}]
    - {immutable: false, gateOn: MutablePVNodeAffinity, from: *zone-a, accept: [*zone-b]}
rules:
  - id: persistent-volume/attributes-class-not-removed
    rule: "!has(oldSelf.volumeAttributesClassName) || has(self.volumeAttributesClassName)"
    field: volumeAttributesClassName
    message: must name a class, since a volume that has one cannot go back to none
    gateOn: VolumeAttributesClass
    from: {volumeAttributesClassName: slow}
    accept: [{volumeAttributesClassName: fast}]
    reject: [{}]
---
# A beta label of nodes may give way to its successor.
kind: core/PersistentVolume
path: spec.nodeAffinity.required
since: "1.29"
gateOff: MutablePVNodeAffinity
given: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}]}}}}
fields:
  nodeSelectorTerms[].matchExpressions[].key: {immutable: false, accept: [kubernetes.io/os]}
rules:
  - id: persistent-volume/affinity-keys-stay
    rule: >-
      oldSelf.nodeSelectorTerms.all(t, term, term.matchExpressions.all(i, old,
        t >= size(self.nodeSelectorTerms) || i >= size(self.nodeSelectorTerms[t].matchExpressions) ||
        [old.key, self.nodeSelectorTerms[t].matchExpressions[i].key] in [
          [old.key, old.key],
          ['failure-domain.beta.kubernetes.io/zone', 'topology.kubernetes.io/zone'],
          ['failure-domain.beta.kubernetes.io/region', 'topology.kubernetes.io/region'],
          ['beta.kubernetes.io/os', 'kubernetes.io/os'],
          ['beta.kubernetes.io/arch', 'kubernetes.io/arch'],
          ['beta.kubernetes.io/instance-type', 'node.kubernetes.io/instance-type']]))
    field: nodeSelectorTerms
    message: terms with the keys that they had, except that a beta label may become its stable successor
    accept: [{nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: Exists}]}]}]
    reject: [{nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: Exists}]}]}]
