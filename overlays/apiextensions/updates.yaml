# Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go:
#   ValidateCustomResourceDefinitionUpdate, validateCustomResourceDefinitionSpecUpdate, ValidateCustomResourceDefinitionStoredVersions
# The earlier CRD is taken to be established.
version: 1
topic: crd
kind: apiextensions.k8s.io/v1/CustomResourceDefinition
sample:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgets.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Widget, plural: widgets}
    versions: [{name: v1, served: true, storage: true, schema: &schema {openAPIV3Schema: {type: object}}}]
fields:
  spec.scope: {immutable: true, reject: [Cluster]}
  spec.group: {immutable: true, reject: [example.org]}
  spec.names.kind: {immutable: true, reject: [Gadget]}
  spec.names.plural: {immutable: true, reject: [gadgets]}
  # Only a create compares the name and generateName with the plural and the group.
  metadata.name: {uncheckedOnUpdate: true, accept: [widgets.example.com]}
rules:
  # Versions that were stored before that one are known only to the status.
  - id: crd/stored-version-stays
    rule: oldSelf.spec.versions.all(old, !old.storage || self.spec.versions.exists(new, new.name == old.name))
    field: spec.versions
    message: >-
      a list that keeps the version in which objects are stored, until they are migrated and it is taken out of status.storedVersions
    accept:
      - spec: {versions: [{name: v1, served: false, storage: false, schema: *schema}, &v2 {name: v2, served: true, storage: true, schema: *schema}]}
    reject: [{spec: {versions: [*v2]}}]
  # A create takes a placeholder. Whether something has since replaced one that the earlier state had is unknown.
  - id: crd/conversion-ca-bundle
    rule: >-
      [self, oldSelf].map(s, s.spec.conversion.webhook.clientConfig).map(config,
      !has(config.caBundle) || string(base64.decode(config.caBundle)).contains('-----BEGIN CERTIFICATE-----')) != [false, true]
    field: spec.conversion.webhook.clientConfig.caBundle
    message: PEM certificates in base64, or unset
    since: "1.31"
    with: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1:1"}}}}}
    accept: [{}]
    reject: [{spec: {conversion: {webhook: {clientConfig: {caBundle: Cg==}}}}}]
