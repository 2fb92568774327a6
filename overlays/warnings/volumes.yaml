# Upstream: pkg/api/pod/warnings.go: warningsForOverlappingVirtualPaths, checkForOverlap
# Files of one volume that get in each other's way. The outdated drivers are marked in core/volume-drivers.yaml.
version: 1
topic: warning
define: volume-warnings
fields:
  volumes[].configMap.items: {use: [volume-file-warnings]}
  volumes[].secret.items: {use: [volume-file-warnings]}
  volumes[].downwardAPI.items: {use: [volume-file-warnings]}
  volumes[].projected.sources: {use: [projection-warnings]}
  volumes[].ephemeral.volumeClaimTemplate.spec.resources.requests: {use: [whole-storage]}
  volumes[].ephemeral.volumeClaimTemplate.spec.resources.limits: {use: [whole-storage]}
---
# With one slash at the end of each, two paths overlap if one starts with the other. Sorting puts such paths side by
# side, which spares a long list without any the search through all pairs.
define: volume-file-warnings
since: "1.32"
sample:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec: {containers: [{name: app, image: app}], volumes: [{name: files, configMap: {name: settings}}]}
at: spec.volumes[].configMap.items
rules:
  - id: warning/overlapping-paths
    severity: warning
    rule: >-
      size(self) < 2 || cel.bind(paths, self.map(file, file.path.find('.*[^/]') + '/'),
        cel.bind(sorted, paths.sort(), sorted.exists(i, p, i > 0 && p.startsWith(sorted[i - 1])))
        ? paths.all(i, p, !paths.exists(j, q, j < i && (p.startsWith(q) || q.startsWith(p)))) : true)
    message: needs a path that is not that of an earlier file, nor above or beneath it
    accept: [[{key: a, path: conf/a}, {key: b, path: conf/ab}, {key: c, path: conf.d}]]
    reject:
      - [{key: a, path: conf}, {key: b, path: conf/}]
      - [{key: a, path: conf}, {key: b, path: conf.d}, {key: c, path: conf/c}]
      - [{key: a, path: conf/a}, {key: b, path: conf}]
---
define: projection-warnings
since: "1.32"
given: {spec: {volumes: [{name: files, projected: {}}]}}
at: spec.volumes[].projected.sources
rules:
  - id: warning/overlapping-projections
    severity: warning
    rule: >-
      cel.bind(paths, self.map(s,
          (s.configMap.items + s.secret.items + s.downwardAPI.items).map(file, file.path) +
          [s.serviceAccountToken.path, s.clusterTrustBundle.path,
            s.podCertificate.keyPath, s.podCertificate.certificateChainPath, s.podCertificate.credentialBundlePath]
        ).flatten().filter(p, p != '').map(p, p.find('.*[^/]') + '/'),
        cel.bind(sorted, paths.sort(), sorted.exists(i, p, i > 0 && p.startsWith(sorted[i - 1])))
        ? paths.all(i, p, !paths.exists(j, q, j < i && (p.startsWith(q) || q.startsWith(p)))) : true)
    message: needs a path that is not that of an earlier file, nor above or beneath it
    accept: [[{secret: {name: a, items: [{key: a, path: conf/a}]}}, {configMap: {name: b, items: [{key: b, path: conf/b}]}}]]
    reject:
      - [{secret: {name: a, items: [{key: a, path: conf}]}}, {configMap: {name: b, items: [{key: b, path: conf/b}]}}]
      - [{downwardAPI: {items: [{path: pod/name, fieldRef: {fieldPath: metadata.name}}]}}, {secret: {name: a, items: [{key: a, path: pod}]}}]
  - id: warning/empty-projection
    severity: warning
    rule: >-
      self.all(s, has(s.configMap) || has(s.secret) || has(s.downwardAPI) || has(s.serviceAccountToken) ||
        has(s.clusterTrustBundle) || has(s.podCertificate))
    message: needs a source such as configMap or secret, or can be removed
    accept: [[{configMap: {name: a}}]]
    reject: [[{configMap: {name: a}}, {}]]
