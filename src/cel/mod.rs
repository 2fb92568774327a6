//! CEL, the language of rules in overlays and CRDs.

mod expression;
mod functions;
mod parse;
mod syntax;

pub(crate) use self::expression::Expression;
pub(crate) use self::parse::parse_shared;
pub(crate) use self::syntax::{Expr, Loop, unescape_field};
