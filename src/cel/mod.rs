//! CEL, the language of rules in overlays and CRDs: its syntax tree, the one table of its functions, and the evaluator.

mod call;
mod compare;
mod compose;
mod constant;
mod evaluate;
mod expression;
mod functions;
mod library;
mod loops;
mod machine;
mod parse;
mod program;
pub(crate) mod scalars;
mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod value;

pub(crate) use self::call::{Host, MAX_COST, Meaning};
pub(crate) use self::compare::identity;
pub(crate) use self::expression::Expression;
pub(crate) use self::parse::parse_shared;
pub(crate) use self::syntax::{Expr, Loop, Macro, field_path, unescape_field};
