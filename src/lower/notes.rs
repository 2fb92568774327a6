//! What a schema tells people without changing any verdict: its default, its deprecation, its values and its rules.

use serde_json::Value;

use super::cond::Cond;
use crate::cel::Expr;
use crate::go::regex;
use crate::inventory::{Enforced, Rule};
use crate::model::constraint::{Constraint, Limit};
use crate::overlay::file::syntax::Keywords;
use crate::overlay::{Layer, Overlays};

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

/// Whether `kubeschema check` refuses all that the server does, where an overlay's keywords may be an approximation.
/// `format_rule` is that of the format which has these keywords. The formats must have compiled, so none is circular.
pub(super) fn are_checked_in_full(
    keywords: &Keywords,
    format_rule: Option<&Expr>,
    overlays: &Overlays,
    layer: Layer,
) -> bool {
    // Beyond the keywords, the validator has a format's rule, and it measures built-in text in bytes.
    let counts_bytes = |own: &Constraint| layer.is_builtin() && matches!(own, Constraint::Limit(Limit::MaxLength, _));
    let goes_further = format_rule.is_some_and(is_evaluable) && !keywords.constraints.is_empty()
        || keywords.constraints.iter().any(counts_bytes);
    let is_checked = |constraint: &Constraint| match constraint {
        Constraint::NamedFormat(name) => overlays.format(name, layer).is_ok_and(|format| {
            let rule = format.rule.as_ref().map(|rule| rule.tree_or_unknown());
            are_checked_in_full(&format.keywords, rule, overlays, format.layer)
        }),
        _ => true,
    };
    (keywords.inexpressible.is_none() || goes_further)
        && keywords.constraints.iter().all(is_checked)
        && keywords.keys.as_deref().is_none_or(|keys| are_checked_in_full(keys, None, overlays, layer))
}

/// The same for a constraint of a CRD or a spec that the schemas leave out.
pub(super) fn is_checked_in_full(constraint: &Constraint) -> bool {
    match constraint {
        Constraint::Pattern(re2) => regex::search(re2, "").is_ok(),
        // The validator has the server's parser for these, and for the other formats little more than a pattern.
        Constraint::Format(name) => ["date", "datetime", "duration", "uri"].contains(&&*name.replace('-', "")),
        _ => true,
    }
}

/// `valid` is what a rule was compiled to, and `shortfall` says why that is not all of the rule.
pub(super) fn enforcement(valid: &Cond, shortfall: Option<&String>) -> Enforced {
    match shortfall {
        None => Enforced::Full,
        Some(_) if *valid == Cond::TRUE => Enforced::No,
        Some(_) => Enforced::Partial,
    }
}
