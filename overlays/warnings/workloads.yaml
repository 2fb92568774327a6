# Upstream: pkg/api/pod/warnings.go: GetWarningsForPod, GetWarningsForPodTemplate
# Upstream: pkg/api/job/warnings.go: WarningsForJobSpec
# Upstream: pkg/registry/{apps,batch,core}/*/strategy.go: WarningsOnCreate
# The warnings about a workload's own fields, and the places where those about its pods apply.
version: 1
topic: warning
define: pod-spec-warnings
use: [scheduling-warnings, container-warnings, volume-warnings, pod-address-warnings]
fields:
  imagePullSecrets: {use: [pull-secret-warnings]}
  overhead: {use: [whole-bytes]}
---
kind: core/Pod
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
path: spec
use: [pod-spec-warnings, pod-port-warnings]
---
# These start above the template, since the server warns of a StatefulSet's template even where it does not validate it.
type:
  - apps.v1.DaemonSetSpec
  - apps.v1.DeploymentSpec
  - apps.v1.ReplicaSetSpec
  - apps.v1.StatefulSetSpec
  - batch.v1.JobSpec
  - core.v1.PodTemplate
  - core.v1.ReplicationControllerSpec
sample:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: web}
  spec:
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
fields:
  template.spec:
    - {use: [pod-spec-warnings]}
    - {use: [template-port-warnings], gateOff: DefaultHostNetworkHostPortsInPodTemplates}
    - {use: [pod-port-warnings], gateOn: DefaultHostNetworkHostPortsInPodTemplates}
  # A Pod's negative value is replaced as it is read, before anything can warn of it.
  template.spec.terminationGracePeriodSeconds: {use: [grace-period-warnings]}
---
define: grace-period-warnings
at: spec.template.spec.terminationGracePeriodSeconds
rules:
  - id: warning/negative-grace-period
    severity: warning
    rule: self >= 0
    message: 0 or more, or the pod gets one second to stop
    since: "1.27"
    accept: [0, 30]
    reject: [-1]
---
define: pull-secret-warnings
at: spec.template.spec.imagePullSecrets
rules:
  - id: warning/unnamed-pull-secret
    severity: warning
    rule: self.all(s, has(s.name))
    message: needs the name of a Secret, or can be removed
    accept: [[{name: registry}]]
    reject: [[{}], [{name: registry}, {name: ""}]]
  - id: warning/repeated-pull-secret
    severity: warning
    rule: isDistinct(self.filter(s, has(s.name)).map(s, s.name))
    message: a Secret that is not in the list already
    accept: [[{name: a}, {name: b}]]
    reject: [[{name: a}, {name: b}, {name: a}]]
---
type: apps.v1.StatefulSetSpec
path: revisionHistoryLimit
at: spec.revisionHistoryLimit
since: "1.33"
rules:
  - id: warning/negative-history-limit
    severity: warning
    rule: self >= 0
    message: 0 or more, or no old revision is ever deleted
    accept: [0, 10]
    reject: [-1]
---
# The server takes this only because it does not validate the template.
type: apps.v1.StatefulSetSpec
path: template.spec.volumes
at: spec.template.spec.volumes
until: "1.27"
rules:
  - id: warning/repeated-volume
    severity: warning
    rule: isDistinct(self.map(v, v.name))
    message: a name that no earlier volume has
    accept: [[{name: a}, {name: b}]]
    reject: [[{name: a}, {name: a}]]
---
# The name has to be a DNS subdomain anyway, so only its dots and its length keep it from being a label.
kind: [core/Pod, core/ReplicationController, apps/Deployment, apps/ReplicaSet, batch/Job, batch/CronJob]
path: metadata
since: "1.27"
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
rules:
  - id: warning/name-as-hostname
    severity: warning
    rule: size(self.name) <= 63 && !self.name.contains('.')
    field: name
    message: at most 63 characters without a dot, since pods take their hostname from it
    accept: [{name: web-1}, {name: a23456789-123456789-123456789-123456789-123456789-123456789-123}]
    reject: [{name: web.v1}, {name: a23456789-123456789-123456789-123456789-123456789-123456789-1234}]
  # The server keeps the first 58 characters of the prefix.
  - id: warning/name-prefix-as-hostname
    severity: warning
    rule: "!has(self.generateName) || has(self.name) || !self.generateName.matches('^[^.]{0,57}[.]')"
    field: generateName
    message: a prefix without a dot, since pods take their hostname from it
    accept: [{name: null, generateName: web-}, {generateName: web.v1-}]
    reject: [{name: null, generateName: web.v1-}]
---
type: batch.v1.JobSpec
since: "1.28"
sample:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: work}
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}
rules:
  - id: warning/huge-indexed-job
    severity: warning
    rule: self.completions <= 100000 || self.parallelism <= 10000 || self.completionMode != 'Indexed'
    field: parallelism
    message: at most 10000 in an Indexed Job of over 100000 completions, or the list of finished indexes may outgrow its status
    with: {completionMode: Indexed, completions: 100001, parallelism: 10001}
    accept: [{completions: 100000}, {parallelism: 10000}, {completionMode: NonIndexed}]
    reject: [{}]
---
# Later releases refuse it.
type: batch.v1.CronJobSpec
path: schedule
until: "1.28"
sample:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: work}
  spec:
    schedule: 0 3 * * *
    jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}}
rules:
  - id: warning/zone-in-schedule
    severity: warning
    rule: "!self.contains('TZ')"
    message: without TZ or CRON_TZ, for which there is timeZone
    accept: [0 3 * * *]
    reject: [TZ=UTC 0 3 * * *, CRON_TZ=UTC 0 3 * * *]
