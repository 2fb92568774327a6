//! The CEL compiler, for overlays and for CRDs. It turns a rule into the condition under which it may be true.
//!
//! `expressions` works out the term that an expression denotes; the other modules ask questions of terms.

mod access;
mod collections;
mod compare;
mod compiler;
mod distinct;
mod expressions;
mod maps;
mod numerals;
mod pairs;
mod question;
mod readings;
mod string_patterns;
mod strings;
mod term;

use self::compiler::{Compiler, NamedFormats};
use super::cond::Cond;
use super::unset::View;
use crate::cel::Expr;
use crate::graph::node::NodeId;

pub(super) struct Compiled {
    pub valid: Cond,
    /// Why `valid` lets through more than the rule does.
    pub shortfall: Option<String>,
}

/// `subject` is the node of `self`; without one, `self` is some string or number, as in a named format.
pub(super) fn compile(view: View, formats: Option<NamedFormats>, subject: Option<NodeId>, rule: &Expr) -> Compiled {
    compile_with(view, formats, subject, rule, true)
}

/// Whether all that is left of a CRD's rule is spot checks of a comparison, which is too little to call it enforced.
pub(super) fn is_only_spot_checked(view: View, subject: NodeId, rule: &Expr) -> bool {
    compile_with(view, None, Some(subject), rule, false).valid == Cond::TRUE
}

fn compile_with(
    view: View,
    formats: Option<NamedFormats>,
    subject: Option<NodeId>,
    rule: &Expr,
    has_spot_checks: bool,
) -> Compiled {
    let mut compiler = Compiler::new(view, formats, subject, has_spot_checks);
    let truth = compiler.truth(rule);
    Compiled { valid: truth.yes.without_variables(), shortfall: compiler.shortfall }
}
