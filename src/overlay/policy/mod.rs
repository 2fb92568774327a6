//! A cluster's ValidatingAdmissionPolicies, with all else that their verdicts depend on: bindings, parameters,
//! Namespaces, and whatever changes an object before they see it.
//!
//! The validator evaluates them as they are written. For the schemas, [`rules`] makes a rule of each validation.

mod files;
mod matching;
pub(crate) mod mutation;
mod read;
pub(crate) mod rules;
mod written;

use std::collections::HashMap;

use serde_json::Value;

pub(crate) use self::matching::{NAME_LABEL, Operation, request_fields};
use self::mutation::Mutation;
pub(crate) use self::written::Matching;
use self::written::{ParamKind, ParamRef};
use super::item::Location;
use crate::cel::{Expr, Expression};
use crate::model::{Kind, Role};
use crate::read::CustomKind;

#[derive(Default)]
pub(crate) struct Policies {
    /// Those that can refuse an object.
    pub validating: Vec<Policy>,
    pub mutations: Vec<Mutation>,
    /// By name. None where there are several that differ, as there may be for different clusters.
    pub namespaces: HashMap<String, Option<Value>>,
    /// The mutating policies, their bindings and the LimitRanges, from which `mutations` follow.
    mutators: Vec<Value>,
    /// The CRDs in the policies' files, which may be those of their parameters.
    pub definitions: Vec<CustomKind>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Policy {
    pub name: String,
    pub location: Location,
    pub constraints: Matching,
    pub conditions: Vec<Expression>,
    /// Each may read those before it.
    pub variables: Vec<(String, Expression)>,
    pub validations: Vec<Validation>,
    /// They refuse an object only by ending in an error.
    pub audit_annotations: Vec<Expression>,
    /// `failurePolicy: Ignore`.
    pub ignores_errors: bool,
    pub bindings: Vec<Binding>,
}

#[derive(Debug, Clone)]
pub(crate) struct Validation {
    pub expression: Expression,
    pub message: String,
    pub message_expression: Option<Expression>,
    pub location: Location,
}

#[derive(Debug, Clone)]
pub(crate) struct Binding {
    pub matching: Matching,
    /// Whether `validationActions` has `Deny`.
    pub denies: bool,
    /// The policy runs once for each. A policy that takes none has one, which is null.
    pub params: Vec<Params>,
    /// The kind of parameters without which an object is refused.
    pub needed_kind: Option<String>,
    /// How it looks for parameters in an object's own namespace, if it does.
    local_lookup: Option<(ParamKind, ParamRef)>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Params {
    /// A null inside it stands for a value that only the server knows.
    pub object: Value,
    /// If not, it is as it was written, and its CRD may have a default for a field that it lacks.
    pub is_stored: bool,
    /// Only the objects of this namespace see it.
    pub namespace: Option<String>,
}

/// What the server's ServiceAccount plugin gives a Pod. A manifest does not show which.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Account {
    None,
    Name,
    NameAndToken,
}

impl Account {
    pub(crate) fn cases(kind: &Kind) -> &'static [Self] {
        let is_pod = kind.name.group.is_empty() && kind.name.kind == "Pod";
        if is_pod { &[Self::None, Self::Name, Self::NameAndToken] } else { &[Self::None] }
    }

    /// As an overlay's `filled` reads it.
    pub(crate) fn variables(self) -> [(&'static str, bool); 2] {
        [("getsAccount", self != Self::None), ("getsToken", self == Self::NameAndToken)]
    }
}

impl Policies {
    /// The kinds of the objects that [`Self::add_surroundings`] has a use for.
    pub(crate) fn wanted_kinds(&self) -> Vec<&str> {
        let bindings = self.validating.iter().flat_map(|policy| &policy.bindings);
        let of_params = bindings.filter_map(|binding| Some(binding.local_lookup.as_ref()?.0.kind.as_str()));
        let always = mutation::KINDS.into_iter().chain(["Namespace"]).filter(|_| !self.validating.is_empty());
        always.chain(of_params).collect()
    }

    /// Learns from more objects of the cluster, such as the manifests that are being checked.
    pub(crate) fn add_surroundings(&mut self, objects: &[Value]) {
        for namespace in objects.iter().filter(|object| object["apiVersion"] == "v1" && object["kind"] == "Namespace") {
            let known =
                self.namespaces.entry(metadata(namespace, "name").to_owned()).or_insert(Some(namespace.clone()));
            let differs = |field: &str, known: &Value| known["metadata"][field] != namespace["metadata"][field];
            known.take_if(|known| differs("labels", known) || differs("annotations", known));
        }
        for binding in self.validating.iter_mut().flat_map(|policy| &mut policy.bindings) {
            let Some((kind, reference)) = &binding.local_lookup else { continue };
            let mut found = reference.select(kind, objects);
            found.retain(|new| {
                new.namespace.is_some() && binding.params.iter().all(|old| old.namespace != new.namespace)
            });
            binding.params.extend(found);
        }
        self.mutators.extend(objects.iter().filter(|object| mutation::is_mutator(object)).cloned());
        self.mutations = mutation::read(&self.mutators);
    }

    pub(crate) fn has_namespace(&self, name: &str) -> bool {
        self.namespaces.get(name).is_some_and(Option::is_some)
    }

    pub(crate) fn params(&self) -> impl Iterator<Item = &Params> {
        self.validating.iter().flat_map(|policy| &policy.bindings).flat_map(|binding| &binding.params)
    }

    pub(crate) fn has_params(&self) -> bool {
        self.params().any(|params| !params.object.is_null())
    }

    /// Takes the stored form of each of [`Self::params`], where that is known.
    pub(crate) fn store_params(&mut self, stored: Vec<Option<Value>>) {
        let all =
            self.validating.iter_mut().flat_map(|policy| &mut policy.bindings).flat_map(|binding| &mut binding.params);
        for (params, stored) in all.zip(stored).filter_map(|(params, stored)| Some((params, stored?))) {
            (params.object, params.is_stored) = (stored, true);
        }
    }
}

impl Policy {
    /// The id of one of its rules: a validation's position, `audit-0` or `params`.
    pub(crate) fn rule_id(&self, part: impl std::fmt::Display) -> String {
        format!("policy/{}/{part}", self.name)
    }

    /// Whether the binding applies to an object of this kind, as a condition in the policy's own CEL.
    pub(crate) fn matching(&self, binding: &Binding, kind: &Kind, operation: Operation) -> Expr {
        Expr::all([self.constraints.condition(kind, operation), binding.matching.condition(kind, operation)])
    }

    pub(crate) fn may_match(&self, kind: &Kind, operation: Operation) -> bool {
        let may_apply = |binding| self.matching(binding, kind, operation) != Expr::FALSE;
        kind.role == Role::Object && self.bindings.iter().any(may_apply)
    }
}

fn metadata<'o>(object: &'o Value, field: &str) -> &'o str {
    object["metadata"][field].as_str().unwrap_or_default()
}

/// Whether it was read from a server, and so is as that server stores it.
fn is_stored(object: &Value) -> bool {
    ["uid", "resourceVersion"].into_iter().all(|field| !metadata(object, field).is_empty())
}
