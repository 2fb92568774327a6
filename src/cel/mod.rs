//! CEL, the language of rules in overlays, CRDs and admission policies: its parser, its functions and an evaluator.

mod compare;
mod eval;
mod expression;
mod fold;
mod library;
mod origin;
mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod value;

pub(crate) use self::compare::identity;
pub(crate) use self::eval::{Culprit, Dialect, Host, MAX_COST, Trace};
pub(crate) use self::expression::{Expression, Subject};
pub(crate) use self::origin::Origin;
pub(crate) use self::syntax::{Access, Comprehension, Expr, Function, Macro, Name, Scope, Typed, Undefined};

/// The variables that a rule of an overlay or a CRD may read.
pub(crate) const RULE_VARIABLES: [&str; 2] = ["self", "oldSelf"];
