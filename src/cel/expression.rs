//! An expression as it was written, with its tree.

use std::sync::OnceLock;

use super::eval::{Evaluation, Host};
use super::syntax::{Expr, ParseError, parse};
use super::value::Value;

/// It is parsed when it is first needed, since most runs use few of the rules that they load.
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(transparent)]
pub(crate) struct Expression {
    pub text: String,
    #[serde(skip)]
    parsed: OnceLock<Result<Expr, ParseError>>,
}

impl Expression {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), parsed: OnceLock::new() }
    }

    pub(crate) fn from_tree(text: String, tree: Expr) -> Self {
        Self { text, parsed: OnceLock::from(Ok(tree)) }
    }

    /// Stands where a rule has no expression. It may be true or false of any value.
    pub(crate) fn unknown() -> Self {
        Self::from_tree(String::new(), Expr::UNKNOWN)
    }

    pub(crate) fn is_unknown(&self) -> bool {
        self.text.is_empty()
    }

    pub(crate) fn tree(&self) -> Result<&Expr, &ParseError> {
        self.parsed.get_or_init(|| parse(&self.text)).as_ref()
    }

    /// Its value on a create, where `self` is the subject.
    pub(crate) fn evaluate<'a>(&'a self, subject: &Value<'a>, host: &'a dyn Host) -> Evaluation<'a> {
        self.tree_or_unknown().evaluate(&[("self", subject.clone()), ("oldSelf", Value::Optional(None))], host)
    }

    /// The same with a trace of why it came out as it did.
    pub(crate) fn explain<'a>(&'a self, subject: &Value<'a>, host: &'a dyn Host) -> Evaluation<'a> {
        self.tree_or_unknown().explain(&[("self", subject.clone()), ("oldSelf", Value::Optional(None))], host)
    }

    /// What does not parse may have any value.
    pub(crate) fn tree_or_unknown(&self) -> &Expr {
        static UNKNOWN: Expr = Expr::UNKNOWN;
        self.tree().unwrap_or(&UNKNOWN)
    }
}
