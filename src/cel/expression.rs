//! An expression as it was written, with its tree.

use std::sync::OnceLock;

use super::functions;
use super::parse::parse;
use super::syntax::Expr;

/// CEL, parsed when it is first needed: a build from CRDs uses few of the built-in rules.
#[derive(Debug, serde::Deserialize)]
#[serde(transparent)]
pub(crate) struct Expression {
    pub text: String,
    #[serde(skip)]
    parsed: OnceLock<Result<Expr, String>>,
}

impl Expression {
    pub(crate) fn new(text: String) -> Self {
        Self { text, parsed: OnceLock::new() }
    }

    pub(crate) fn from_tree(text: String, tree: Expr) -> Self {
        Self { text, parsed: OnceLock::from(Ok(tree)) }
    }

    /// A complaint for each variable and function that is not defined.
    pub(crate) fn unknown_names(&self) -> Vec<String> {
        self.tree().map(functions::unknown_names).unwrap_or_default()
    }

    pub(crate) fn tree(&self) -> Result<&Expr, &str> {
        self.parsed.get_or_init(|| parse(&self.text)).as_ref().map_err(String::as_str)
    }
}
