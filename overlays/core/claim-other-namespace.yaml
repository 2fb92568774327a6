# Upstream: pkg/apis/core/validation/validation.go: ValidatePersistentVolumeClaimSpec, validateDataSourceRef
# Upstream: pkg/api/persistentvolumeclaim/util.go: DropDisabledFields
# The gates that decide whether a claim keeps its dataSourceRef. A template always does.
version: 1
topic: claim
kind: PersistentVolumeClaim
path: spec
sample:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data}
  spec:
    accessModes: [ReadWriteOnce]
    resources: {requests: {storage: 1Gi}}
    dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: other}
fields:
  dataSourceRef:
    - {dropped: true, gateOff: AnyVolumeDataSource}
    - uncheckedIf: self.dataSourceRef.__namespace__ != ''
      gateOff: CrossNamespaceVolumeDataSource
      accept: [{apiGroup: example.com/v1, namespace: Not read}]
---
kind: PersistentVolumeClaim
path: spec
gateOn: [AnyVolumeDataSource, CrossNamespaceVolumeDataSource]
fields:
  dataSourceRef.namespace:
    pattern: ^((?&dns-label))?$
    maxLength: 63
    message: the name of a namespace
    accept: [other, ""]
    reject: [a.b, A]
rules:
  - id: claim/other-namespace-without-data-source
    rule: "!has(self.dataSource) || self.dataSourceRef.__namespace__ == ''"
    field: dataSource
    message: unset when dataSourceRef has a namespace
    accept: [{}]
    reject: [{dataSource: {kind: PersistentVolumeClaim, name: a}}]
---
kind: PersistentVolumeClaim
path: spec.dataSourceRef
gateOn: [AnyVolumeDataSource, CrossNamespaceVolumeDataSource]
rules:
  - id: claim/other-namespace-complete
    rule: self.__namespace__ == '' || has(self.name) && has(self.kind)
    message: a reference with a kind and a name
    accept: [{}]
    reject: [{name: ""}, {apiGroup: example.com, kind: null}]
  - id: claim/other-namespace-core-kind
    rule: self.__namespace__ == '' || self.apiGroup != '' || self.kind in ['', 'PersistentVolumeClaim']
    field: kind
    message: PersistentVolumeClaim unless apiGroup is set
    accept: [{apiGroup: example.com, kind: Backup}]
    reject: [{kind: VolumeSnapshot}]
  - id: claim/other-namespace-group
    rule: self.__namespace__ == '' || self.apiGroup.is('claim-reference-name')
    field: apiGroup
    message: a lower-case DNS name, without a version
    onUpdate: ratchet
    since: "1.29"
    accept: [{apiGroup: example.com}]
    reject: [{apiGroup: example.com/v1}]
