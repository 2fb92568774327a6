//! The CEL compiler, for overlays and for CRDs. It turns a rule into the condition under which it may be true.
//!
//! `expressions` works out the term that an expression denotes; the other modules ask questions of terms.

mod access;
mod compare;
mod compiler;
mod expressions;
mod loops;
mod pairs;
mod predicate;
mod quantities;
pub(crate) mod rule;
mod spot_checks;
mod strings;
mod term;

use self::compiler::{Compiler, NamedFormats};
use super::cond::Cond;
use super::defaulting::View;
use crate::cel::Expr;
use crate::graph::node::NodeId;

pub(super) struct Compiled {
    pub valid: Cond,
    /// Why `valid` lets through more than the rule does.
    pub shortfall: Option<String>,
    /// What its spot checks let through, if it has any.
    pub what_passes: Option<&'static str>,
}

impl Compiled {
    pub(super) fn unchecked(shortfall: Option<String>) -> Self {
        Self { valid: Cond::TRUE, shortfall, what_passes: None }
    }

    /// A reason why the rule is not enforced in full, with what slips through.
    pub(super) fn explain(&self, reason: String) -> String {
        self.what_passes.map_or_else(|| reason.clone(), |passes| format!("{reason}; {passes}"))
    }
}

/// `subject` is the node of `self`; without one, `self` is some string or number, as in a named format.
/// `spot_checks` is the most that a comparison of two values gets.
pub(super) fn compile(
    view: View,
    formats: Option<NamedFormats>,
    subject: Option<NodeId>,
    rule: &Expr,
    spot_checks: Option<usize>,
) -> Compiled {
    const FEW: usize = 4;
    let attempt = |most: usize| {
        let mut compiler = Compiler::new(view, formats, subject, most);
        let valid = compiler.truth(rule).yes.without_variables();
        let compiled = Compiled { valid, shortfall: compiler.shortfall, what_passes: compiler.spots.what_passes };
        (compiled, compiler.is_overgrown)
    };
    let most = spot_checks.unwrap_or(usize::MAX);
    let (compiled, is_overgrown) = attempt(most);
    if compiled.what_passes.is_none() {
        return compiled;
    }
    // Spot checks must not crowd out the rest of a rule, and are not spoken of where they add nothing.
    let without = Compiled { what_passes: None, ..attempt(0).0 };
    let (compiled, is_overgrown) = if is_overgrown { attempt(most.min(FEW)) } else { (compiled, false) };
    if is_overgrown || compiled.valid == without.valid { without } else { compiled }
}
