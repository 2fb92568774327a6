//! Compares the warnings that the server gives of one value. They are how it tells of most deprecations.

use super::change::{Aspect, Difference, Effect};
use crate::inventory::Rule;

/// Each difference comes with the field that its warning points at.
pub(super) fn compare<'o>(old: &[&'o Rule], new: &[&'o Rule]) -> Vec<(Option<&'o str>, Difference)> {
    let lacks = |others: &[&Rule], rule: &Rule| {
        !others.iter().any(|other| other.id == rule.id && other.expression == rule.expression)
    };
    let told = |rule: &'o Rule, effect, verb: &str, old: Option<&str>, new: Option<&str>| {
        let difference =
            Difference::new(Aspect::Warning, effect, format!("{verb}: {}", rule.message)).between(old, new);
        (rule.field.as_deref(), Difference { rule: Some(rule.id.clone()), gates: rule.gates.clone(), ..difference })
    };
    let added = new.iter().filter(|rule| lacks(old, rule));
    let removed = old.iter().filter(|rule| lacks(new, rule));
    let added = added.map(|rule| told(rule, Effect::Deprecated, "now draws a warning", None, rule.cel()));
    added
        .chain(removed.map(|rule| told(rule, Effect::Undeprecated, "no longer draws the warning", rule.cel(), None)))
        .collect()
}
