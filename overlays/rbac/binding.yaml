# Upstream: pkg/apis/rbac/validation/validation.go: ValidateRoleBinding, ValidateClusterRoleBinding
version: 1
topic: rbac
type: rbac.v1.RoleRef
sample:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: readers}
  roleRef: {kind: ClusterRole, name: reader}
  subjects: [{kind: User, name: ada}]
fields:
  apiGroup: {default: rbac.authorization.k8s.io, enum: [rbac.authorization.k8s.io]}
  kind:
    required: true
    enum: {Role: a role in the binding's namespace, ClusterRole: a role defined for the whole cluster}
  name: {required: true, format: path-segment}
---
type: rbac.v1.Subject
fields:
  kind:
    required: true
    enum: {User: a name from authentication, Group: a group from authentication, ServiceAccount: an account for pods}
  name: {required: true}
rules:
  - id: rbac/service-account-name
    rule: self.kind != 'ServiceAccount' || !has(self.name) || self.name.is('dns-subdomain')
    field: name
    message: the name of a ServiceAccount, in lower-case letters, digits, dashes and dots
    accept: [{kind: ServiceAccount, name: a.b}, {name: "system:Ada"}]
    reject: [{kind: ServiceAccount, name: "system:serviceaccount:web:default"}, {kind: ServiceAccount, name: Web}]
  - id: rbac/service-account-group
    rule: self.kind != 'ServiceAccount' || !has(self.apiGroup)
    field: apiGroup
    message: unset for a ServiceAccount
    accept: [{kind: ServiceAccount, apiGroup: ""}]
    reject: [{kind: ServiceAccount, apiGroup: rbac.authorization.k8s.io}]
  - id: rbac/user-group
    rule: "!(self.kind in ['User', 'Group']) || !has(self.apiGroup) || self.apiGroup == 'rbac.authorization.k8s.io'"
    field: apiGroup
    message: rbac.authorization.k8s.io
    accept: [{apiGroup: rbac.authorization.k8s.io}, {kind: Group, apiGroup: ""}]
    reject: [{apiGroup: rbac.authorization.k8s.io/v1}, {kind: Group, apiGroup: v1}]
---
kind: rbac.authorization.k8s.io/v1/ClusterRoleBinding
sample:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: readers}
  roleRef: {kind: ClusterRole, name: reader}
  subjects: [{kind: User, name: ada}]
fields:
  roleRef.kind: {enum: [ClusterRole], reject: [Role]}
---
kind: rbac.authorization.k8s.io/v1/ClusterRoleBinding
path: subjects[]
rules:
  - id: rbac/service-account-namespace
    rule: self.kind != 'ServiceAccount' || has(self.__namespace__)
    field: namespace
    message: needed for a ServiceAccount in a ClusterRoleBinding
    accept: [{kind: ServiceAccount, namespace: Any Text}]
    reject: [{kind: ServiceAccount}, {kind: ServiceAccount, namespace: ""}]
