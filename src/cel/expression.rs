//! An expression as it was written, with its tree and its program.

use std::sync::OnceLock;

use super::call::Host;
use super::evaluate::evaluate;
use super::machine::Evaluation;
use super::parse::parse;
use super::program::Program;
use super::syntax::Expr;
use super::value::Value;

/// CEL, parsed when it is first needed: most runs use few of the built-in rules.
#[derive(Debug, serde::Deserialize)]
#[serde(transparent)]
pub(crate) struct Expression {
    pub text: String,
    #[serde(skip)]
    parsed: OnceLock<Result<Expr, String>>,
    #[serde(skip)]
    program: OnceLock<Program>,
}

impl Clone for Expression {
    fn clone(&self) -> Self {
        Self { parsed: self.parsed.clone(), ..Self::new(self.text.clone()) }
    }
}

impl Expression {
    pub(crate) fn new(text: String) -> Self {
        Self { text, parsed: OnceLock::new(), program: OnceLock::new() }
    }

    pub(crate) fn from_tree(text: String, tree: Expr) -> Self {
        Self { parsed: OnceLock::from(Ok(tree)), ..Self::new(text) }
    }

    /// Stands where a rule has no expression. It may be true or false of any value.
    pub(crate) fn unknown() -> Self {
        Self::from_tree(String::new(), Expr::Other(Vec::new()))
    }

    pub(crate) fn is_unknown(&self) -> bool {
        self.text.is_empty()
    }

    /// A complaint for each variable and function that is not defined.
    pub(crate) fn unknown_names(&self) -> Vec<String> {
        self.program().complaints.clone()
    }

    pub(crate) fn tree(&self) -> Result<&Expr, &str> {
        self.parsed.get_or_init(|| parse(&self.text)).as_ref().map_err(String::as_str)
    }

    fn program(&self) -> &Program {
        self.program.get_or_init(|| Program::new(self.tree().unwrap_or(&Expr::Other(Vec::new())), &["self", "oldSelf"]))
    }

    /// Its value on a create, where `self` is the subject. What does not parse or is not defined is unknown.
    pub(crate) fn evaluate<'a>(&'a self, subject: &Value<'a>, host: &'a dyn Host) -> Evaluation<'a> {
        evaluate(self.program(), &[subject.clone(), Value::Optional(None)], host)
    }
}
