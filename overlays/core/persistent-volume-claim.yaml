# Upstream: pkg/apis/core/validation/validation.go: ValidatePersistentVolumeClaimSpec, validateDataSourceRef
# Upstream: pkg/api/persistentvolumeclaim/util.go: EnforceDataSourceBackwardsCompatibility, NormalizeDataSources
version: 1
topic: claim
formats:
  claim-reference-name:
    pattern: ^([a-z0-9]+((-+|\.)[a-z0-9]+)*)?$
    maxLength: 253
    message: empty, or at most 253 lower-case letters, digits, and inner dashes and dots
    accept: [a, a.b--c, ""]
    reject: [A, a_b, a/b, a..b, a-]
---
type: core.v1.PersistentVolumeClaimSpec
sample:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
use: [access-modes]
fields:
  storageClassName: {format: claim-reference-name}
  volumeMode:
    default: Filesystem
    enum: {Filesystem: mounted as a directory, Block: attached as a raw device}
  volumeAttributesClassName:
    - {dropped: true, gateOff: VolumeAttributesClass}
    - {format: claim-reference-name, gateOn: VolumeAttributesClass}
  # Until 1.28 this is a container's type, but none of a container's checks apply.
  resources: {unchecked: true}
rules:
  - id: claim/storage-required
    rule: "'storage' in self.resources.requests"
    field: resources
    message: needs requests.storage
    accept: [{resources: {limits: {storage: -1}, requests: {any_name: -1}}}]
    reject: [{resources: null}, {resources: {requests: null, limits: {storage: 1Gi}}}]
---
type: core.v1.PersistentVolumeClaimSpec
path: resources.requests
rules:
  - id: claim/storage-positive
    rule: self['storage'].is('positive-quantity')
    message: a storage request above zero
    accept: [{storage: 1}, {storage: 1n}]
    reject: [{storage: null}, {storage: 0}, {storage: 0Gi}, {storage: -1Gi}]
---
# A claim discards some data sources before it is checked. A template keeps them all.
kind: PersistentVolumeClaim
path: spec
rules:
  - id: claim/data-source-name
    rule: >-
      has(self.dataSource.name) ||
      !(self.dataSource.kind == 'PersistentVolumeClaim' && self.dataSource.apiGroup == '' ||
      self.dataSource.kind == 'VolumeSnapshot' && self.dataSource.apiGroup == 'snapshot.storage.k8s.io')
    field: dataSource
    message: a reference with a name
    accept: [{dataSource: {}}, {dataSource: {kind: VolumeSnapshot}}, {dataSource: {kind: PersistentVolumeClaim, name: a}}]
    reject: [{dataSource: {kind: PersistentVolumeClaim}}, {dataSource: {kind: VolumeSnapshot, apiGroup: snapshot.storage.k8s.io}}]
  - id: claim/data-source-beside-ref
    rule: >-
      !has(self.dataSource) || !has(self.dataSourceRef) || self.dataSourceRef.__namespace__ != '' ||
      has(self.dataSource.name) && has(self.dataSource.kind) && (self.dataSource.apiGroup == '') == (self.dataSourceRef.apiGroup == '')
    field: dataSource
    message: the same as dataSourceRef
    partOf: claim/data-sources-agree
    gateOn: AnyVolumeDataSource
    with: {dataSourceRef: {apiGroup: example.com, kind: Backup, name: a}}
    accept: [{dataSource: {apiGroup: example.com, kind: Backup, name: a}}]
    reject:
      - dataSource: {apiGroup: example.com, kind: Backup}
      - dataSource: {apiGroup: example.com, name: a}
      - dataSource: {apiGroup: "", kind: Backup, name: a}
  - id: claim/data-source-group
    rule: "!has(self.dataSourceRef) || self.dataSourceRef.__namespace__ != '' || self.dataSource.apiGroup.is('claim-reference-name')"
    field: dataSource
    message: the same as dataSourceRef
    partOf: claim/data-sources-agree
    onUpdate: ratchet
    since: "1.29"
    gateOn: AnyVolumeDataSource
    with: {dataSource: {apiGroup: example.com/v1, kind: Backup, name: a}}
    accept: [{}]
    reject: [{dataSourceRef: {apiGroup: example.com/v1, kind: Backup, name: a}}]
---
kind: PersistentVolumeClaim
path: spec.dataSourceRef
gateOn: AnyVolumeDataSource
at: spec.dataSourceRef
with: {kind: PersistentVolumeClaim, name: a}
rules:
  - id: claim/data-source-ref-complete
    rule: self.__namespace__ != '' || has(self.name) && has(self.kind)
    message: a reference with a kind and a name
    accept: [{}]
    reject: [{name: ""}, {apiGroup: example.com, kind: null}]
  - id: claim/data-source-ref-core-kind
    rule: self.__namespace__ != '' || self.apiGroup != '' || self.kind in ['', 'PersistentVolumeClaim']
    field: kind
    message: PersistentVolumeClaim unless apiGroup is set
    accept: [{apiGroup: ""}, {apiGroup: example.com, kind: Backup}]
    reject: [{kind: VolumeSnapshot}]
  - id: claim/data-source-ref-group
    rule: self.__namespace__ != '' || self.apiGroup.is('claim-reference-name')
    field: apiGroup
    message: a lower-case DNS name, without a version
    onUpdate: ratchet
    since: "1.29"
    accept: [{apiGroup: example.com}]
    reject: [{apiGroup: example.com/v1}]
---
type: core.v1.PersistentVolumeClaimSpec
gateOn: AnyVolumeDataSource
with: {dataSourceRef: {kind: PersistentVolumeClaim, name: a}}
rules:
  - id: claim/data-sources-agree
    rule: >-
      !has(self.dataSource) || !has(self.dataSourceRef) || self.dataSourceRef.__namespace__ != '' ||
      self.dataSource.name == self.dataSourceRef.name && self.dataSource.kind == self.dataSourceRef.kind &&
      self.dataSource.apiGroup == self.dataSourceRef.apiGroup
    field: dataSource
    message: the same as dataSourceRef
    inexpressible: compares two references
    spotChecks: 0
    accept: [{dataSource: {kind: PersistentVolumeClaim, name: a}}]
    reject: [{dataSource: {kind: PersistentVolumeClaim, name: b}}]
  - id: claim/data-sources-same-kind
    rule: >-
      !has(self.dataSource) || !has(self.dataSourceRef) || self.dataSourceRef.__namespace__ != '' ||
      (self.dataSource.kind == 'PersistentVolumeClaim') == (self.dataSourceRef.kind == 'PersistentVolumeClaim') &&
      has(self.dataSource.apiGroup) == has(self.dataSourceRef.apiGroup)
    field: dataSource
    message: the same as dataSourceRef
    partOf: claim/data-sources-agree
    accept: [{dataSource: {kind: PersistentVolumeClaim, name: a}}]
    reject:
      - dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: a}
      - dataSource: {apiGroup: example.com, kind: PersistentVolumeClaim, name: a}
---
type: core.v1.PersistentVolumeClaimSpec
except: [PersistentVolumeClaim]
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    containers: [{name: app, image: app}]
    volumes:
      - name: data
        ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
since: "1.29"
with: {dataSourceRef: {kind: PersistentVolumeClaim, name: a}}
fields:
  dataSourceRef.namespace:
    pattern: ^([a-z0-9]+(-+[a-z0-9]+)*)?$
    maxLength: 63
    message: the name of a namespace
    accept: [other, ""]
    reject: [a.b, A]
rules:
  - id: claim/data-source-with-namespace
    rule: "!has(self.dataSource) || self.dataSourceRef.__namespace__ == ''"
    field: dataSource
    message: unset when dataSourceRef has a namespace
    accept: [{dataSourceRef: {namespace: other}}]
    reject: [{dataSourceRef: {namespace: other}, dataSource: {kind: PersistentVolumeClaim, name: a}}]
---
type: core.v1.PersistentVolumeClaimSpec
path: [dataSource, dataSourceRef]
except: [PersistentVolumeClaim]
at: spec.volumes[].ephemeral.volumeClaimTemplate.spec.dataSource
with: {kind: PersistentVolumeClaim, name: a}
fields:
  name: {required: true}
  kind: {required: true}
  apiGroup: {format: claim-reference-name, since: "1.29"}
rules:
  - id: claim/data-source-core-kind
    rule: self.apiGroup != '' || self.kind in ['', 'PersistentVolumeClaim']
    field: kind
    message: PersistentVolumeClaim unless apiGroup is set
    accept: [{apiGroup: ""}, {apiGroup: example.com, kind: Backup}]
    reject: [{kind: VolumeSnapshot}]
