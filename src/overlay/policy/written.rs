//! ValidatingAdmissionPolicies and their bindings, as Kubernetes defines them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "camelCase")]
pub(super) struct Policy {
    pub param_kind: Option<ParamKind>,
    pub match_constraints: Option<Matching>,
    pub match_conditions: Vec<Named>,
    pub variables: Vec<Named>,
    pub validations: Vec<Validation>,
    pub failure_policy: Option<FailurePolicy>,
    pub audit_annotations: Vec<AuditAnnotation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct AuditAnnotation {
    #[serde(rename = "key")]
    _key: IgnoredAny,
    pub value_expression: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct ParamKind {
    pub api_version: String,
    pub kind: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Named {
    pub name: String,
    pub expression: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Validation {
    pub expression: String,
    pub message: Option<String>,
    pub message_expression: Option<String>,
    #[serde(default, rename = "reason")]
    _reason: IgnoredAny,
}

#[derive(Deserialize, PartialEq)]
pub(super) enum FailurePolicy {
    Fail,
    Ignore,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Binding {
    pub policy_name: String,
    pub param_ref: Option<ParamRef>,
    #[serde(default)]
    pub match_resources: Matching,
    pub validation_actions: Vec<Action>,
}

#[derive(Deserialize, PartialEq)]
pub(super) enum Action {
    Deny,
    Warn,
    Audit,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "camelCase")]
pub(super) struct ParamRef {
    pub name: String,
    pub namespace: String,
    pub selector: Option<Selector>,
    pub parameter_not_found_action: Option<NotFoundAction>,
}

#[derive(Debug, Clone, Deserialize, PartialEq)]
pub(super) enum NotFoundAction {
    Allow,
    Deny,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "camelCase")]
pub(crate) struct Matching {
    pub(super) namespace_selector: Selector,
    pub(super) object_selector: Selector,
    pub(super) resource_rules: Vec<ResourceRule>,
    pub(super) exclude_resource_rules: Vec<ResourceRule>,
    pub(super) match_policy: MatchPolicy,
}

#[derive(Debug, Clone, Default, Deserialize, PartialEq)]
pub(super) enum MatchPolicy {
    Exact,
    #[default]
    Equivalent,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "camelCase")]
pub(super) struct ResourceRule {
    pub api_groups: Vec<String>,
    pub api_versions: Vec<String>,
    pub operations: Vec<String>,
    pub resources: Vec<String>,
    pub resource_names: Vec<String>,
    pub scope: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "camelCase")]
pub(super) struct Selector {
    pub match_labels: BTreeMap<String, String>,
    pub match_expressions: Vec<Requirement>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Requirement {
    pub key: String,
    pub operator: Operator,
    #[serde(default)]
    pub values: Vec<String>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub(super) enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}
