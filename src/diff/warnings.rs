//! Finds the warnings that the server has started to give of one value. They are how it tells of most deprecations.
//!
//! One that ends is not listed: the overlays end a warning where an error or another warning takes over.

use super::change::{Aspect, Difference, Effect};
use crate::inventory::Rule;

/// Each difference comes with the field that its warning points at.
pub(super) fn compare<'o>(old: &[&Rule], new: &[&'o Rule]) -> Vec<(Option<&'o str>, Difference)> {
    let is_new = |rule: &&&Rule| !old.iter().any(|other| other.id == rule.id && other.expression == rule.expression);
    let difference = |rule: &&'o Rule| {
        let message = format!("now draws a warning: {}", rule.message);
        let difference = Difference::new(Aspect::Warning, Effect::Deprecated, message).between((), rule.cel());
        (rule.field.as_deref(), Difference { rule: Some(rule.id.clone()), gates: rule.gates.clone(), ..difference })
    };
    new.iter().filter(is_new).map(difference).collect()
}
