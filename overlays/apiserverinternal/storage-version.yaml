# Upstream: pkg/apis/apiserverinternal/validation/validation.go: ValidateStorageVersion, ValidateStorageVersionName
version: 1
topic: storage-version
formats:
  group-and-resource:
    pattern: ^((?&dns-label)\.)+[a-z]([-a-z0-9]*[a-z0-9])?$
    notPattern: ^.{254,}\.|[^.]{64}$
    message: a group, a dot and a resource in lower case, as in apps.deployments
    accept: [apps.widgets, example.com.widgets]
    reject: [widgets, apps.Widgets, apps.0a, apps.widgets-, .widgets]
---
kind: internal.apiserver.k8s.io/StorageVersion
sample: {apiVersion: internal.apiserver.k8s.io/v1alpha1, kind: StorageVersion, metadata: {name: example.com.widgets}}
fields:
  metadata.name: {format: group-and-resource}
  metadata.generateName: {format: group-and-resource}
