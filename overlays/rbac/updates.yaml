# Upstream: pkg/apis/rbac/validation/validation.go: ValidateRoleBindingUpdate, ValidateClusterRoleBindingUpdate
version: 1
topic: rbac
kind: [rbac.authorization.k8s.io/RoleBinding, rbac.authorization.k8s.io/ClusterRoleBinding]
sample:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: readers}
  roleRef: {kind: ClusterRole, name: reader}
fields:
  roleRef:
    immutable: true
    accept: [{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}]
    reject: [{kind: ClusterRole, name: writer}, {kind: Role, name: reader}]
