# Upstream: pkg/apis/apps/validation/validation.go: ValidateDeploymentUpdate, ValidateReplicaSetUpdate,
#   ValidateDaemonSetSpecUpdate, ValidateStatefulSetUpdate, ValidateControllerRevisionUpdate
# Upstream: pkg/apis/core/validation/validation.go: ValidateReadOnlyPersistentDisks
version: 1
topic: workload
type: [apps.v1.DeploymentSpec, apps.v1.ReplicaSetSpec, apps.v1.StatefulSetSpec, apps.v1.DaemonSetSpec]
sample:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web, tier: front}}, spec: {containers: [{name: web, image: web}]}}
fields:
  selector:
    immutable: true
    accept: [{matchLabels: {app: web}, matchExpressions: []}]
    reject: [{matchLabels: {app: web, tier: front}}, {matchExpressions: [{key: app, operator: In, values: [web]}]}]
---
type: [apps.v1.DeploymentSpec, apps.v1.ReplicaSetSpec, core.v1.ReplicationControllerSpec]
since: "1.29"
gateOff: SkipReadOnlyValidationGCE
with: {template: {spec: {volumes: [{name: data, gcePersistentDisk: {pdName: data}}]}}}
fields:
  replicas:
    uncheckedOnUpdate: >-
      self.replicas > 1 && oldSelf.template.spec.volumes.exists(v, has(v.gcePersistentDisk) && !v.gcePersistentDisk.readOnly)
    accept: [2]
---
topic: stateful-set
type: apps.v1.StatefulSetSpec
sample:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    selector: {matchLabels: {app: db}}
    template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}}
    volumeClaimTemplates:
      - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
fields:
  serviceName:
    - {immutable: true, from: db, accept: [db], reject: [db-headless, null]}
    - {onUpdate: ratchet, since: "1.33"}
  podManagementPolicy: {immutable: true, accept: [OrderedReady], reject: [Parallel]}
  revisionHistoryLimit: {immutable: true, until: "1.32", accept: [10], reject: [3]}
  volumeClaimTemplates:
    - immutable: true
      accept:
        - - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: {requests: {storage: 1024Mi}}}
            status: {phase: Pending}
      reject:
        - null
        - [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]
        - - metadata: {name: data, labels: {version: "2"}}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    - {onUpdate: ratchet, since: "1.34"}
  # The server passes over the template of a StatefulSet that is stored with a fault, as earlier releases let it be.
  template.spec: {onUpdate: ratchet, since: "1.34"}
  # The server discards these two.
  volumeClaimTemplates[].apiVersion: {immutable: false, accept: [v1, v2]}
  volumeClaimTemplates[].kind: {immutable: false, accept: [PersistentVolumeClaim, Claim]}
---
topic: controller-revision
kind: apps/v1/ControllerRevision
sample: {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: db-1}, data: {spec: {}}}
fields:
  data: {immutable: true, accept: [{spec: {}}], reject: [{spec: {replicas: 2}}]}
