//! Which objects a policy or a binding is for, as a condition in the policy's own CEL.

use serde_json::json;

use super::written::{MatchPolicy, Matching, Operator, Requirement, ResourceRule, Selector};
use crate::cel::{Expr, Function};
use crate::model::{Kind, Origin, Scope};

/// The one label of a namespace that its name tells.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// No policy applies to policies, nor to the kinds that only ask a question.
fn is_exempt(kind: &Kind) -> bool {
    let name = &kind.name;
    kind.origin == Origin::BuiltIn && (name.kind.contains("AdmissionPolicy") || name.kind.ends_with("Review"))
}

fn metadata(field: &str) -> Expr {
    Expr::variable("object").field("metadata").field(field)
}

impl Matching {
    pub(super) fn condition(&self, kind: &Kind) -> Expr {
        let by_rules = |rules: &[ResourceRule], other_version: Expr| {
            let other_version = if self.match_policy == MatchPolicy::Exact { Expr::FALSE } else { other_version };
            Expr::any(rules.iter().map(|rule| rule.condition(kind, &other_version)))
        };
        // The policy would see the object converted to its own version.
        let is_included =
            if self.resource_rules.is_empty() { Expr::TRUE } else { by_rules(&self.resource_rules, Expr::UNKNOWN) };
        let own_labels = Expr::variable("object")
            .field("metadata")
            .call(Function::OptionalIndex, [Expr::literal("labels")])
            .call(Function::OrValue, [Expr::of(&json!({}))]);
        let of_namespace = match (kind.name.kind.as_str(), kind.scope) {
            ("Namespace", _) if kind.origin == Origin::BuiltIn => self.namespace_selector.condition(&own_labels),
            (_, Some(Scope::Cluster)) => Expr::TRUE,
            _ => Expr::all(self.namespace_selector.requirements().map(|requirement| requirement.on_namespace())),
        };
        Expr::all([
            Expr::Literal((!is_exempt(kind)).into()),
            is_included,
            by_rules(&self.exclude_resource_rules, Expr::TRUE).negated(),
            self.object_selector.condition(&own_labels),
            of_namespace,
        ])
    }

    /// For the parameters that only the objects of their own namespace see.
    pub(super) fn of_namespace(name: &str) -> Self {
        let match_labels = [(NAME_LABEL.to_owned(), name.to_owned())].into();
        Self { namespace_selector: Selector { match_labels, ..Selector::default() }, ..Self::default() }
    }
}

impl ResourceRule {
    fn condition(&self, kind: &Kind, other_version: &Expr) -> Expr {
        let has = |listed: &[String], wanted: &str| listed.iter().any(|one| one == "*" || one == wanted);
        // `pods/*` takes the resource itself too.
        let resources: Vec<String> =
            self.resources.iter().map(|resource| resource.trim_end_matches("/*").to_owned()).collect();
        let has_scope = match self.scope.as_deref() {
            Some("Cluster") => kind.scope == Some(Scope::Cluster),
            Some("Namespaced") => kind.scope == Some(Scope::Namespaced),
            _ => true,
        };
        let is_for_kind = has(&self.operations, "CREATE")
            && has(&self.api_groups, &kind.name.group)
            && has(&resources, &kind.resource());
        Expr::all([
            Expr::Literal((is_for_kind && has_scope).into()),
            if has(&self.api_versions, &kind.name.version) { Expr::TRUE } else { other_version.clone() },
            if self.resource_names.is_empty() {
                Expr::TRUE
            } else {
                metadata("name").call(Function::In, [Expr::of(&json!(self.resource_names))])
            },
        ])
    }
}

impl Selector {
    fn requirements(&self) -> impl Iterator<Item = Requirement> {
        let is_equal = |(key, value): (&String, &String)| Requirement {
            key: key.clone(),
            operator: Operator::In,
            values: vec![value.clone()],
        };
        self.match_labels.iter().map(is_equal).chain(self.match_expressions.iter().cloned())
    }

    pub(super) fn condition(&self, labels: &Expr) -> Expr {
        Expr::all(self.requirements().map(|requirement| {
            let key = Expr::literal(&*requirement.key);
            requirement.condition(
                key.clone().call(Function::In, [labels.clone()]),
                labels.clone().call(Function::Index, [key]),
            )
        }))
    }
}

impl Requirement {
    fn condition(&self, is_there: Expr, value: Expr) -> Expr {
        let is_listed = Expr::all([is_there.clone(), value.call(Function::In, [Expr::of(&json!(self.values))])]);
        match self.operator {
            Operator::In => is_listed,
            Operator::NotIn => is_listed.negated(),
            Operator::Exists => is_there,
            Operator::DoesNotExist => is_there.negated(),
        }
    }

    fn on_namespace(&self) -> Expr {
        if self.key == NAME_LABEL { self.condition(Expr::TRUE, metadata("namespace")) } else { Expr::UNKNOWN }
    }
}
