//! Which objects a policy or a binding is for, as a condition in the policy's own CEL.

use serde_json::{Value, json};

use super::written::{MatchPolicy, Matching, Operator, Requirement, ResourceRule, Selector};
use crate::cel::{Expr, Function};
use crate::model::{Kind, Origin, Scope};

/// The one label of a namespace that its name tells.
pub(crate) const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// What a request does to an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operation {
    Create,
    Update,
}

impl Operation {
    pub(crate) const ALL: [Self; 2] = [Self::Create, Self::Update];

    fn name(self) -> &'static str {
        if self == Self::Create { "CREATE" } else { "UPDATE" }
    }
}

/// No policy applies to policies, nor to the kinds that only ask a question.
fn is_exempt(kind: &Kind) -> bool {
    let name = &kind.name;
    kind.origin == Origin::BuiltIn && (name.kind.contains("AdmissionPolicy") || name.kind.ends_with("Review"))
}

fn metadata(field: &str) -> Expr {
    Expr::variable("object").field("metadata").field(field)
}

/// The fields of a policy's `request` that follow from the kind.
pub(crate) fn request_fields(kind: &Kind, operation: Operation) -> Value {
    let (group, version) = (&kind.name.group, &kind.name.version);
    let of_kind = json!({"group": group, "version": version, "kind": kind.name.kind});
    let of_resource = json!({"group": group, "version": version, "resource": kind.resource()});
    json!({"operation": operation.name(), "kind": of_kind, "requestKind": of_kind, "resource": of_resource, "requestResource": of_resource})
}

impl Matching {
    pub(super) fn condition(&self, kind: &Kind, operation: Operation) -> Expr {
        let by_rules = |rules: &[ResourceRule], other_version: Expr| {
            let other_version = if self.match_policy == MatchPolicy::Exact { Expr::FALSE } else { other_version };
            Expr::any(rules.iter().map(|rule| rule.condition(kind, operation, &other_version)))
        };
        // The policy would see the object converted to its own version.
        let is_included =
            if self.resource_rules.is_empty() { Expr::TRUE } else { by_rules(&self.resource_rules, Expr::UNKNOWN) };
        let labels_of = |object: &str| {
            Expr::variable(object)
                .field("metadata")
                .call(Function::OptionalIndex, [Expr::literal("labels")])
                .call(Function::OrValue, [Expr::of(&json!({}))])
        };
        let own_labels = labels_of("object");
        // An update cannot slip out of a selector by changing its labels.
        let by_old_labels =
            (operation == Operation::Update).then(|| self.object_selector.condition(&labels_of("oldObject")));
        let of_namespace = match (kind.name.kind.as_str(), kind.scope) {
            ("Namespace", _) if kind.origin == Origin::BuiltIn => self.namespace_selector.condition(&own_labels),
            (_, Some(Scope::Cluster)) => Expr::TRUE,
            _ => Expr::all(self.namespace_selector.requirements().map(|requirement| requirement.on_namespace())),
        };
        Expr::all([
            Expr::Literal((!is_exempt(kind)).into()),
            is_included,
            by_rules(&self.exclude_resource_rules, Expr::TRUE).negated(),
            Expr::any([self.object_selector.condition(&own_labels)].into_iter().chain(by_old_labels)),
            of_namespace,
        ])
    }

    pub(super) fn of_pods() -> Self {
        let [api_groups, api_versions, operations, resources] =
            ["", "v1", "CREATE", "pods"].map(|only| vec![only.to_owned()]);
        let rule = ResourceRule { api_groups, api_versions, operations, resources, ..ResourceRule::default() };
        Self { resource_rules: vec![rule], ..Self::default() }
    }

    pub(super) fn of_namespace(name: &str) -> Self {
        let match_labels = [(NAME_LABEL.to_owned(), name.to_owned())].into();
        Self { namespace_selector: Selector { match_labels, ..Selector::default() }, ..Self::default() }
    }
}

impl ResourceRule {
    fn condition(&self, kind: &Kind, operation: Operation, other_version: &Expr) -> Expr {
        let has = |listed: &[String], wanted: &str| listed.iter().any(|one| one == "*" || one == wanted);
        // `pods/*` takes the resource itself too.
        let resources: Vec<String> =
            self.resources.iter().map(|resource| resource.trim_end_matches("/*").to_owned()).collect();
        let has_scope = match self.scope.as_deref() {
            Some("Cluster") => kind.scope == Some(Scope::Cluster),
            Some("Namespaced") => kind.scope == Some(Scope::Namespaced),
            _ => true,
        };
        let is_for_resource = has(&self.operations, operation.name()) && has(&resources, &kind.resource()) && has_scope;
        let has_group = has(&self.api_groups, &kind.name.group);
        // Two groups serve the same Events.
        let is_event = kind.origin == Origin::BuiltIn && kind.name.kind == "Event";
        let has_equivalent_group = is_event && ["", "events.k8s.io"].iter().any(|group| has(&self.api_groups, group));
        Expr::all([
            Expr::literal(is_for_resource && (has_group || has_equivalent_group)),
            if has_group && has(&self.api_versions, &kind.name.version) { Expr::TRUE } else { other_version.clone() },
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
        Expr::all(self.requirements().map(|requirement| requirement.on_labels(labels)))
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

    fn on_labels(&self, labels: &Expr) -> Expr {
        let key = Expr::literal(&*self.key);
        self.condition(key.clone().call(Function::In, [labels.clone()]), labels.clone().call(Function::Index, [key]))
    }

    fn on_namespace(&self) -> Expr {
        match self.key.as_str() {
            NAME_LABEL => self.condition(Expr::TRUE, metadata("namespace")),
            _ => self.on_labels(&Expr::variable("namespaceObject").field("metadata").field("labels")),
        }
    }
}
