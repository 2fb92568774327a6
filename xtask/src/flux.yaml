# The repository and the settings that `cargo xtask flux` combines.
paths: [./plain, ./plain/nested, ./base, overlay/, ./empty]
settings:
  - targetNamespace: team
  - {namePrefix: a-, nameSuffix: -z}
  - components: [../parts/limits]
  - {components: [../parts/absent, ../parts/limits], ignoreMissingComponents: true}
  # Releases of Flux differ in whether this replaces the base's entry or merges with it, so both set the same field.
  - images: [{name: app, newTag: "2"}, {name: log, newName: mirror.example/log}]
  - commonMetadata: {labels: {team: a}, annotations: {owner: a}}
  - postBuild: {substitute: {HOST: web.prod.example, EMPTY: ""}}
  - postBuild: {substitute: {REPLICAS: "3", FLAG: "yes", LIST: "[a, b]"}}
  - patches:
      - {target: {kind: Deployment}, patch: '[{"op": "add", "path": "/spec/paused", "value": true}]'}
      - target: {labelSelector: tier=front}
        patch: '{apiVersion: v1, kind: Any, metadata: {name: any, annotations: {seen: "yes"}}}'
      - {target: {name: gone}, patch: '{$patch: delete, apiVersion: v1, kind: Any, metadata: {name: any}}'}
files:
  base/kustomization.yaml: |
    resources: [web.yaml]
    namespace: own
    namePrefix: own-
    images: [{name: app, newTag: "1"}]
    configMapGenerator: [{name: settings, literals: ["host=${HOST}"]}]
  base/web.yaml: &web |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, labels: {tier: front}}
    spec:
      replicas: "${REPLICAS:=1}"
      template:
        spec:
          hostNetwork: ${FLAG}
          containers:
            - {name: app, image: app, args: "${LIST}", envFrom: [{configMapRef: {name: settings}}]}
            - {name: log, image: "log:1"}
  overlay/kustomization.yml: |
    resources: [../base, ../plain/maps.yml]
    patches: [{target: {kind: Deployment}, patch: '[{"op": "add", "path": "/spec/paused", "value": false}]'}]
  parts/limits/kustomization.yaml: |
    apiVersion: kustomize.config.k8s.io/v1alpha1
    kind: Component
    patches: [{target: {kind: Deployment}, patch: '[{"op": "add", "path": "/spec/minReadySeconds", "value": 5}]'}]
  plain/maps.yml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: gone}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: kept, annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}}
    data: {script: "echo ${HOST} $$"}
  plain/notes.json: "{}"
  plain/nested/web.yaml: *web
  plain/listed/kustomization.yaml: "resources: [a.yaml]"
  plain/listed/a.yaml: "{apiVersion: v1, kind: Namespace, metadata: {name: a}}"
  plain/listed/unlisted.yaml: "{apiVersion: v1, kind: Namespace, metadata: {name: b}}"
  empty/notes.txt: ""
