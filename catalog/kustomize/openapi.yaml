# What `kustomize build` 5.8 takes. It decodes with Go's encoding/json: null is as good as absent, no number stands for
# text, and a key may be in any letter case (see src/read/openapi/well_known.rs). So nothing is required: `Name` may
# stand in for `name`. `behavior` and `buildMetadata` have no enum, because kustomize passes over values that it does
# not know.
openapi: 3.0.0
info: {title: Kustomize, version: v5.8.1}
x-pieces:
  - &text {type: string}
  - &flag {type: boolean}
  - &texts {type: array, items: *text}
  - &text-map {type: object, additionalProperties: *text}
  - &chart-values {type: object, additionalProperties: true, description: "Values for the chart, written in place."}
  - &values-merge
    type: string
    enum: [merge, override, replace]
    description: How the values written in place combine with the values file. The default is override.
  - &type-fields {group: *text, version: *text, kind: *text}
  - &object-fields {<<: *type-fields, name: *text, namespace: *text}
  - &selector {$ref: "#/components/schemas/io.k8s.sigs.kustomize.Selector"}
  - &image {$ref: "#/components/schemas/io.k8s.sigs.kustomize.Image"}
  - &patch {$ref: "#/components/schemas/io.k8s.sigs.kustomize.Patch"}
  - &field-options {$ref: "#/components/schemas/io.k8s.sigs.kustomize.FieldOptions"}
  - &generator-options {$ref: "#/components/schemas/io.k8s.sigs.kustomize.GeneratorOptions"}
  - &generator-fields
    name: {<<: *text, description: "The object's name, before a hash of its data is appended."}
    namespace: *text
    behavior: {<<: *text, description: "create, or merge or replace for an object that a base already has."}
    literals: {type: array, items: {type: string, pattern: "^[^=]+="}, description: Entries written as KEY=VALUE.}
    files: {<<: *texts, description: "Files that become one entry each, as PATH or KEY=PATH."}
    envs: {<<: *texts, description: Files with one KEY=VALUE on each line.}
    env: {<<: *text, description: "Deprecated: use envs."}
    options: *generator-options
components:
  schemas:
    io.k8s.sigs.kustomize.Kustomization:
      description: Tells kustomize which manifests to read, and how to change them.
      x-kubernetes-group-version-kind: {group: kustomize.config.k8s.io, version: v1beta1, kind: Kustomization}
      type: object
      # A file with only apiVersion and kind is refused as empty.
      minProperties: 3
      properties: &fields
        apiVersion: *text
        kind: *text
        metadata:
          description: About this file. It reaches none of the objects.
          type: object
          properties: {name: *text, namespace: *text, labels: *text-map, annotations: *text-map}
        resources: {<<: *texts, description: "Manifests and other kustomizations to read, by path or URL."}
        components: {<<: *texts, description: "Components to apply, in order, by path or URL."}
        namespace: {<<: *text, description: Moves every namespaced object here.}
        namePrefix: {<<: *text, description: Goes before each object's name.}
        nameSuffix: {<<: *text, description: Goes after each object's name.}
        commonAnnotations: {<<: *text-map, description: Annotations for every object and pod template.}
        labels:
          description: Labels for every object.
          type: array
          items:
            type: object
            properties:
              pairs: *text-map
              includeSelectors: {<<: *flag, description: Also puts them into selectors and templates.}
              includeTemplates: {<<: *flag, description: Also puts them into templates.}
              fields:
                description: More places to put them.
                type: array
                items: {type: object, properties: {<<: *type-fields, path: *text, create: *flag}}
        images: {type: array, items: *image, description: Changes to container images.}
        replicas:
          description: Replica counts, by the workload's name.
          type: array
          items: {type: object, properties: {name: *text, count: {type: integer, format: int64}}}
        patches: {type: array, items: *patch, description: Strategic merge patches and JSON patches.}
        replacements:
          description: Values to copy into fields of other objects.
          type: array
          items: {$ref: "#/components/schemas/io.k8s.sigs.kustomize.Replacement"}
        configMapGenerator:
          description: ConfigMaps to make.
          type: array
          items: {type: object, properties: *generator-fields}
        secretGenerator:
          description: Secrets to make.
          type: array
          items: {type: object, properties: {<<: *generator-fields, type: *text}}
        generatorOptions: *generator-options
        helmCharts:
          description: Charts to render. They need --enable-helm.
          type: array
          items: {$ref: "#/components/schemas/io.k8s.sigs.kustomize.HelmChart"}
        helmGlobals:
          description: The folders for charts and for helm's own settings.
          type: object
          properties: {chartHome: *text, configHome: *text}
        generators: {<<: *texts, description: "Settings of plugins that make objects, by path or in place."}
        transformers: {<<: *texts, description: "Settings of plugins that change objects, by path or in place."}
        validators: {<<: *texts, description: "Settings of plugins that check objects, by path or in place."}
        configurations: {<<: *texts, description: Files that point the built-in transformers at more fields.}
        crds: {<<: *texts, description: Files with OpenAPI definitions of custom kinds.}
        openapi: {<<: *text-map, description: "The schema that guides merges: a file's `path`, or a `version`."}
        buildMetadata: {<<: *texts, description: "Any of originAnnotations, transformerAnnotations and managedByLabel."}
        sortOptions: {$ref: "#/components/schemas/io.k8s.sigs.kustomize.SortOptions"}
        bases: {<<: *texts, description: "Deprecated: use resources."}
        commonLabels: {<<: *text-map, description: "Deprecated: use labels, with includeSelectors."}
        imageTags: {type: array, items: *image, description: "Deprecated: use images."}
        patchesJson6902: {type: array, items: *patch, description: "Deprecated: use patches."}
        patchesStrategicMerge: {<<: *texts, description: "Deprecated: use patches."}
        vars:
          description: "Deprecated: use replacements."
          type: array
          items:
            type: object
            properties:
              name: *text
              objref: {type: object, properties: {<<: *object-fields, apiVersion: *text}}
              fieldref: {type: object, properties: {fieldPath: *text}}
        helmChartInflationGenerator:
          description: "Deprecated: use helmCharts."
          type: array
          items: {$ref: "#/components/schemas/io.k8s.sigs.kustomize.OldHelmChart"}

    io.k8s.sigs.kustomize.Component:
      description: Objects and changes that a kustomization can opt into, by listing them under `components`.
      x-kubernetes-group-version-kind: {group: kustomize.config.k8s.io, version: v1alpha1, kind: Component}
      type: object
      minProperties: 3
      properties: *fields

    io.k8s.sigs.kustomize.Selector:
      description: Picks the objects that fit all of its fields.
      type: object
      properties: {<<: *object-fields, labelSelector: *text, annotationSelector: *text}

    io.k8s.sigs.kustomize.Image:
      type: object
      properties:
        name: {<<: *text, description: "The image to change, without its tag."}
        newName: *text
        newTag: {<<: *text, description: Quote a tag that looks like a number.}
        tagSuffix: *text
        digest: *text

    io.k8s.sigs.kustomize.Patch:
      type: object
      properties:
        path: {<<: *text, description: A file that holds the patch.}
        patch: {<<: *text, description: "The patch itself, as text."}
        target: *selector
        options: {type: object, properties: {allowNameChange: *flag, allowKindChange: *flag}}
      x-kubernetes-validations:
        - rule: "!has(self.path) || !has(self.patch) || !self.patch.matches('[!-~]')"
          fieldPath: .patch
          message: unset when path is set

    io.k8s.sigs.kustomize.Replacement:
      type: object
      properties:
        path: {<<: *text, description: A file that holds replacements.}
        source:
          description: The field to copy from.
          type: object
          properties: {<<: *object-fields, fieldPath: *text, options: *field-options}
        sourceValue: {<<: *text, description: "The text to copy, in place of a source."}
        targets:
          description: The fields to copy into.
          type: array
          items:
            type: object
            properties:
              select: *selector
              reject: {type: array, items: *selector}
              fieldPaths: *texts
              options: *field-options
      x-kubernetes-validations:
        - rule: "!has(self.path) || !has(self.source) && !has(self.targets)"
          fieldPath: .path
          message: unset when source or targets is set
        - rule: "!has(self.source) || !has(self.sourceValue)"
          fieldPath: .sourceValue
          message: unset when source is set

    io.k8s.sigs.kustomize.FieldOptions:
      type: object
      properties:
        delimiter: {<<: *text, description: Splits the field's text into parts.}
        index: {type: integer, format: int64, description: "Which of the parts, from 0."}
        create: {<<: *flag, description: Adds the field where it is missing.}
        encoding: *text

    io.k8s.sigs.kustomize.GeneratorOptions:
      description: Settings for generated ConfigMaps and Secrets.
      type: object
      properties: {labels: *text-map, annotations: *text-map, disableNameSuffixHash: *flag, immutable: *flag}

    io.k8s.sigs.kustomize.SortOptions:
      description: The order in which the objects are printed.
      type: object
      properties:
        order: {type: string, enum: [fifo, legacy], description: "fifo keeps the order, and legacy sorts by kind."}
        legacySortOptions: {type: object, properties: {orderFirst: *texts, orderLast: *texts}}
      x-kubernetes-validations:
        - rule: "!has(self.legacySortOptions) || !has(self.order) || self.order != 'fifo'"
          fieldPath: .legacySortOptions
          message: unset when order is fifo

    io.k8s.sigs.kustomize.HelmChart:
      type: object
      properties:
        name: *text
        version: *text
        repo: *text
        releaseName: *text
        nameTemplate: *text
        namespace: *text
        valuesFile: *text
        additionalValuesFiles: *texts
        valuesInline: *chart-values
        valuesMerge: *values-merge
        apiVersions: *texts
        kubeVersion: *text
        includeCRDs: *flag
        skipHooks: *flag
        skipTests: *flag
        debug: *flag
        devel: *flag

    io.k8s.sigs.kustomize.OldHelmChart:
      type: object
      properties:
        chartName: *text
        chartVersion: *text
        chartRepoUrl: *text
        chartRepoName: *text
        chartHome: *text
        helmBin: *text
        helmHome: *text
        releaseName: *text
        releaseNamespace: *text
        values: *text
        valuesLocal: *chart-values
        valuesMerge: *values-merge
        extraArgs: *texts
