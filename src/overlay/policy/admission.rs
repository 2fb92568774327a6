//! What a policy's validation needs besides its own expression.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::written::Matching;
use crate::cel::{Expr, Expression};
use crate::model::{Kind, Role};

/// What all the validations of a policy share.
#[derive(Debug)]
pub(super) struct Shared {
    pub conditions: Vec<Expression>,
    pub variables: IndexMap<String, Expression>,
}

/// One validation, under one binding, with one object of parameters.
#[derive(Debug)]
pub(crate) struct Admission {
    /// The policy's.
    pub name: String,
    /// Null without any.
    pub params: Value,
    pub message: Option<Expression>,
    /// `failurePolicy: Ignore`.
    pub ignores_errors: bool,
    pub(super) shared: Arc<Shared>,
    /// An object must fit them all.
    pub(super) matchings: Vec<Matching>,
}

impl Admission {
    pub(crate) fn matching(&self, kind: &Kind) -> Expr {
        Expr::all(self.matchings.iter().map(|matching| matching.condition(kind)))
    }

    pub(crate) fn may_match(&self, kind: &Kind) -> bool {
        kind.role == Role::Object && self.matching(kind) != Expr::FALSE
    }

    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Expr> {
        self.shared.conditions.iter().filter_map(|condition| condition.tree().ok())
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&Expression> {
        self.shared.variables.get(name)
    }

    /// Whether the parameters are a custom resource, whose CRD we have not seen.
    pub(crate) fn may_default_params(&self) -> bool {
        self.params["apiVersion"].as_str().is_some_and(|api_version| api_version.contains('.'))
    }
}
