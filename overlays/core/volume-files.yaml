# Upstream: pkg/apis/core/validation/validation.go: validateDownwardAPIVolumeFile, validateProjectionSources
# Volumes whose files come from the API: config maps, secrets, the downward API, and projections of them.
version: 1
topic: volume
formats:
  # 0777 is 511, but a YAML 1.2 reader takes it for 777.
  file-mode:
    minimum: 0
    maximum: 777
    rule: isFileMode(self)
    message: a file mode from 0 to 0777
    inexpressible: 512 to 777 pass, since a YAML 1.2 reader takes 0644 for 644
    accept: [0, 420, 511]
    reject: [-1, 778]
  volume-file-path:
    notPattern: ^/|^\.\.|/\.\.(/|$)
    message: a relative path with no .. part that does not start with ..
    accept: [a, ./a, a/..b]
    reject: [/a, ..a, ../a, a/..]
---
define: default-file-mode
fields:
  defaultMode: {format: file-mode, accept: [0, 420, 511]}
---
define: volume-file
fields:
  path: {required: true, format: volume-file-path}
  mode: {format: file-mode, accept: [0, 420, 511]}
---
type: core.v1.ConfigMapVolumeSource
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    serviceAccountName: default
    containers: [{name: app, image: app}]
    volumes: [{name: data}]
at: spec.volumes[].configMap
with: {name: settings}
use: [default-file-mode]
fields:
  name: {required: true}
---
type: core.v1.SecretVolumeSource
at: spec.volumes[].secret
with: {secretName: keys}
use: [default-file-mode]
fields:
  secretName: {required: true}
---
type: core.v1.KeyToPath
given: {spec: {volumes: [{name: data, configMap: {name: settings}}]}}
at: spec.volumes[].configMap.items[]
with: {key: a, path: a}
use: [volume-file]
fields:
  key: {required: true}
---
type: core.v1.DownwardAPIVolumeSource
at: spec.volumes[].downwardAPI
use: [default-file-mode]
---
type: core.v1.DownwardAPIVolumeFile
at: spec.volumes[].downwardAPI.items[]
with: {path: a, fieldRef: {fieldPath: metadata.name}}
use: [volume-file]
fields:
  fieldRef.fieldPath:
    pattern: ^metadata\.(name|namespace|uid|labels(\['([a-z0-9]+((-+|\.)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*'\])?|annotations(\['([A-Za-z0-9\x{130}\x{212A}]+((-+|\.)[A-Za-z0-9\x{130}\x{212A}]+)*/)?[A-Za-z0-9\x{130}\x{212A}]+([-_.]+[A-Za-z0-9\x{130}\x{212A}]+)*'\])?)$
    notPattern: "[^/']{64}'|'[^/]{254}"
    message: metadata.name, .namespace, .uid, .labels or .annotations, the last two with an optional ['key']
    accept: [metadata.name, metadata.namespace, metadata.uid, metadata.labels, "metadata.annotations['Example.com/a']"]
    reject: [spec.nodeName, status.podIP, "metadata.name['a']", "metadata.labels[a]", "metadata.labels['Example.com/a']"]
  resourceFieldRef.containerName:
    required: true
    with: {fieldRef: null, resourceFieldRef: {containerName: app, resource: limits.cpu}}
rules:
  - id: volume/downward-one-reference
    exactlyOneOf: [fieldRef, resourceFieldRef]
    accept: [{fieldRef: null, resourceFieldRef: {containerName: app, resource: limits.cpu}}]
    reject: [{fieldRef: null}, {resourceFieldRef: {containerName: app, resource: limits.cpu}}]
---
type: core.v1.ProjectedVolumeSource
at: spec.volumes[].projected
use: [default-file-mode]
rules:
  - id: volume/projected-paths-unique
    rule: >-
      isDistinct(flatten(self.sources.map(s, s.configMap.items.map(i, i.path) + s.secret.items.map(i, i.path) +
      s.downwardAPI.items.map(i, i.path))))
    field: sources
    message: sources whose items all have different paths
    inexpressible: compares paths across sources
    accept: [{sources: [{secret: {name: a, items: [{key: a, path: a}]}}, {configMap: {name: a, items: [{key: a, path: b}]}}]}]
    reject: [{sources: [{secret: {name: a, items: [{key: a, path: a}]}}, {configMap: {name: a, items: [{key: a, path: a}]}}]}]
---
type: core.v1.VolumeProjection
at: spec.volumes[].projected.sources[]
fields:
  clusterTrustBundle: {dropped: true, gateOff: ClusterTrustBundleProjection}
  podCertificate: {dropped: true, gateOff: PodCertificateRequest}
rules:
  - id: volume/projection-one-source
    atMostOneOf: [clusterTrustBundle, configMap, downwardAPI, podCertificate, secret, serviceAccountToken]
    accept: [{}, {secret: {name: a}}]
    reject: [{secret: {name: a}, configMap: {name: a}}, {downwardAPI: {}, serviceAccountToken: {path: a}}]
---
type: core.v1.ConfigMapProjection
at: spec.volumes[].projected.sources[].configMap
with: {name: settings, items: [{key: a, path: a}]}
fields:
  name: {required: true}
  items: {unique: [path]}
---
type: core.v1.SecretProjection
at: spec.volumes[].projected.sources[].secret
with: {name: keys, items: [{key: a, path: a}]}
fields:
  name: {required: true}
  items: {unique: [path]}
---
type: core.v1.DownwardAPIProjection
at: spec.volumes[].projected.sources[].downwardAPI
with: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}
fields:
  items: {unique: [path]}
---
type: core.v1.ServiceAccountTokenProjection
at: spec.volumes[].projected.sources[].serviceAccountToken
with: {path: token}
fields:
  expirationSeconds: {default: 3600, minimum: 600, maximum: 4294967296}
  path:
    - {required: true}
    - {format: volume-file-path, since: "1.30", onUpdate: ratchet}
