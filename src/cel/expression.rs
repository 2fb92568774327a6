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

/// What a rule is about.
#[derive(Clone)]
pub(crate) struct Subject<'a> {
    pub new: Value<'a>,
    pub old: Value<'a>,
}

impl<'a> Subject<'a> {
    pub(crate) fn created(value: &Value<'a>) -> Self {
        Self { new: value.clone(), old: Value::Optional(None) }
    }

    pub(crate) fn variables(&self) -> [(&'a str, Value<'a>); 2] {
        [("self", self.new.clone()), ("oldSelf", self.old.clone())]
    }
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

    pub(crate) fn reads_old_self(&self) -> bool {
        // Most rules need not be parsed for this.
        self.text.contains("oldSelf") && self.tree_or_unknown().mentions("oldSelf")
    }

    /// Its value on a create, where `self` is the subject.
    pub(crate) fn evaluate<'a>(&'a self, subject: &Value<'a>, host: &'a dyn Host) -> Evaluation<'a> {
        self.tree_or_unknown().evaluate(&Subject::created(subject).variables(), host)
    }

    /// What does not parse may have any value.
    pub(crate) fn tree_or_unknown(&self) -> &Expr {
        static UNKNOWN: Expr = Expr::UNKNOWN;
        self.tree().unwrap_or(&UNKNOWN)
    }
}
