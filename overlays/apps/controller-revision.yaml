# Upstream: pkg/apis/apps/validation/validation.go: ValidateControllerRevisionCreate, validateControllerRevision
version: 1
topic: controller-revision
kind: apps/v1/ControllerRevision
sample: {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: db-1}, data: {spec: {}}}
fields:
  revision: {minimum: 0}
  data:
    - {required: true, pointer: true, accept: [{}]}
    - {types: [object, array, string, number, boolean], until: "1.30", accept: [1, []]}
    - {types: [object], since: "1.31", reject: [1, []]}
