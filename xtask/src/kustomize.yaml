# What `cargo xtask kustomize` starts from.

# The files beside each kustomization.
files:
  web.yaml: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: a}, spec: {replicas: 1}}"
  merge.yaml: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: a}, spec: {paused: true}}"
  add.json: '[{"op": "add", "path": "/spec/paused", "value": true}]'
  copy.yaml: "{sourceValue: b, targets: [{select: {name: web}}]}"
  prefix.yaml: "{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: a}, prefix: '', fieldSpecs: [{path: metadata/name}]}"
  make.yaml: "{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: made}}"
  none.yaml: ""
  empty.json: "{}"
  one.env: A=1
  two.env: B=2
  base/kustomization.yaml: "resources: []"
  part/kustomization.yaml: "{kind: Component, resources: []}"
  charts/web/values.yaml: "a: 1"

# A valid value for each field. Together they hold every field of the schema, and each is changed on its own.
fields:
  metadata: {name: Not a DNS name, namespace: a, labels: {a b: c d}, annotations: {a: b}}
  resources: [web.yaml]
  bases: [base]
  components: [part]
  namespace: b
  namePrefix: a-
  nameSuffix: -b
  commonLabels: {a: b}
  commonAnnotations: {a: b}
  labels:
    - pairs: {a: b}
      includeSelectors: true
      includeTemplates: true
      fields: [{group: apps, version: v1, kind: Deployment, path: spec/more, create: true}]
  images: [{name: a, newName: b, newTag: "1.2", tagSuffix: -c, digest: "sha256:0"}]
  imageTags: [{name: a, newTag: b}]
  replicas: [{name: web, count: 2}]
  patches:
    - path: merge.yaml
      options: {allowNameChange: true, allowKindChange: true}
    - patch: '[{"op": "add", "path": "/spec/paused", "value": true}]'
      target: {group: apps, version: v1, kind: Deployment, name: web, namespace: a, labelSelector: "!a", annotationSelector: "!a"}
  patchesJson6902: [{path: add.json, target: {kind: Deployment, name: web}}]
  patchesStrategicMerge: [merge.yaml]
  replacements:
    - source: {group: apps, version: v1, kind: Deployment, name: web, namespace: a, fieldPath: kind, options: {index: 0}}
      targets:
        - select: {kind: Deployment}
          reject: [{name: other}]
          fieldPaths: [spec.more]
          options: {delimiter: /, index: 1, create: true, encoding: a}
    - {sourceValue: web, targets: [{select: {name: web}}]}
    - path: copy.yaml
  vars:
    - name: A
      objref: {apiVersion: apps/v1, group: apps, version: v1, kind: Deployment, name: web, namespace: a}
      fieldref: {fieldPath: metadata.name}
  configMapGenerator:
    - {name: a, namespace: a, behavior: create, literals: [a=b], files: [web.yaml], envs: [one.env], env: two.env, options: {immutable: true}}
  secretGenerator:
    - {name: a, namespace: a, behavior: create, literals: [a=b], files: [web.yaml], envs: [one.env], env: two.env, options: {}, type: Opaque}
  generatorOptions: {labels: {a: b}, annotations: {a: b}, disableNameSuffixHash: true, immutable: true}
  helmGlobals: {chartHome: charts, configHome: settings}
  helmCharts:
    - name: web
      version: ""
      repo: ""
      releaseName: a
      nameTemplate: a
      namespace: a
      valuesFile: charts/web/values.yaml
      additionalValuesFiles: [empty.json]
      valuesInline: {a: 2}
      valuesMerge: merge
      apiVersions: [a/v1]
      kubeVersion: "1.34"
      includeCRDs: true
      skipHooks: true
      skipTests: true
      debug: false
      devel: true
  helmChartInflationGenerator:
    - chartName: web
      chartVersion: ""
      chartRepoUrl: ""
      chartRepoName: a
      chartHome: charts
      helmBin: a
      helmHome: settings
      releaseName: a
      releaseNamespace: a
      values: charts/web/values.yaml
      valuesLocal: {a: 2}
      valuesMerge: replace
      extraArgs: [a]
  generators: [make.yaml]
  transformers: [prefix.yaml]
  validators: [none.yaml]
  configurations: [empty.json]
  crds: [empty.json]
  openapi: {path: empty.json}
  buildMetadata: [originAnnotations]
  sortOptions: {order: legacy, legacySortOptions: {orderFirst: [Namespace], orderLast: [Job]}}

# Each takes the place of each value in turn.
replacements: [null, "", other, 7, 1.5, true, [], [other], {}]

# Whole files, apart from apiVersion and kind, that no single change leads to. They are in every run.
cases:
  - {}
  - {resources: [web.yaml], sortOptions: {order: fifo}}
  - {resources: [web.yaml], sortOptions: {order: other}}
  - {resources: [web.yaml], sortOptions: {Order: fifo}}
  - {resources: [web.yaml], sortOptions: {order: fifo, legacySortOptions: {}}}
  - {resources: [web.yaml], patches: [{path: merge.yaml, patch: " "}]}
  - {resources: [web.yaml], patches: [{path: merge.yaml, patch: "[]"}]}
  - {resources: [web.yaml], patchesJson6902: [{path: add.json, patch: "[]", target: {name: web}}]}
  - {resources: [web.yaml], replacements: [{path: copy.yaml, sourceValue: a, targets: []}]}
  - {resources: [web.yaml], replacements: [{path: copy.yaml, source: {}}]}
  - {resources: [web.yaml], replacements: [{path: copy.yaml, targets: [{select: {}}]}]}
  - {resources: [web.yaml], replacements: [{source: {name: web}, sourceValue: a, targets: [{select: {}}]}]}
  - {helmCharts: [{name: web, valuesMerge: override}]}
  - {helmCharts: [{name: web, valuesMerge: other}]}
  - {configMapGenerator: [{name: a, behavior: other}], buildMetadata: [other]}
  - {configMapGenerator: [{name: a, literals: ["a=", "b==c", "c=d\ne"]}]}
  - {configMapGenerator: [{name: a, literals: ["=a"]}]}
  - {metadata: {generateName: a}}
  - {"re\u017Fources": [web.yaml], patches: [{path: merge.yaml, target: {"\u212Aind": Deployment}}]}
  - {Namespace: 7}

# What only kustomize refuses: each reason, with a piece of each error that it explains.
misses:
  the value under a key in another letter case is not checked:
    - Go struct field Kustomization.namespace
  a field is missing, but a key in another letter case could have stood in for it:
    - must specify
    - must have a name
    - chart name cannot be empty
    - empty file path and empty jsonOp
    - "'sortOptions.order' must be one of"
    - nil pointer dereference
  every field is null or empty text:
    - kustomization.yaml is empty
  it depends on other files, or on the objects in them:
    - no such file or directory
    - must resolve to a file
    - no chart found
    - could not merge values
    - nothing selected by
    - is missing for replacement source
    - in replacement target
    - missing metadata.name in object
    - does not match a config
    - cannot be mapped to a field
    - not found in corresponding resource
  a path, a field's path or a patch is text that is not looked into:
    - new root cannot be empty
    - cannot set or create an empty field name
    - patch appears to be empty
    - unable to parse SM or JSON patch
