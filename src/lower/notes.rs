//! What a schema tells people without changing any verdict: its default, its deprecation, its values and its rules.

use serde_json::Value;

use super::cond::Cond;
use crate::cel::Expr;
use crate::inventory::{Enforced, Rule};

#[derive(Default)]
pub(crate) struct Notes {
    pub default: Option<Value>,
    pub deprecated: Option<String>,
    /// On `apiVersion`, where an editor shows it.
    pub off_by_default: Option<String>,
    /// Each with its meaning.
    pub values: Vec<(String, Option<String>)>,
    /// The inventory takes these over once the schemas are built.
    pub rules: Vec<Rule>,
}

/// Whether `kubeschema check` can evaluate every part of a rule.
pub(super) fn is_evaluable(rule: &Expr) -> bool {
    !rule.contains(&|part| matches!(part, Expr::Unknown(_) | Expr::UndefinedCall(..)))
}

/// `valid` is what a rule was compiled to, and `shortfall` says why that is not all of the rule.
pub(super) fn enforcement(valid: &Cond, shortfall: Option<&String>) -> Enforced {
    match shortfall {
        None => Enforced::Full,
        Some(_) if *valid == Cond::TRUE => Enforced::No,
        Some(_) => Enforced::Partial,
    }
}
