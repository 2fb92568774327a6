//! The namespaces that an entry does not apply in.

use crate::cel::{Expr, Expression, Function};
use crate::error::{Error, Result};

/// Each different list makes one more variant of every kind.
pub(crate) const MAX_EXEMPTIONS: usize = 16;

#[derive(Debug)]
pub(crate) struct Exemption {
    /// Entries with the same list share it.
    pub number: usize,
    /// On a whole object. One that names no namespace is not exempt.
    pub condition: Expression,
}

impl Exemption {
    pub(crate) fn new(number: usize, names: &[String]) -> Result<Self> {
        let is_allowed = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || "-*".contains(letter);
        if let Some(name) = names.iter().find(|name| name.is_empty() || !name.chars().all(is_allowed)) {
            return Err(Error::new(format!(
                "`{}` is no namespace: use lower-case letters, digits, dashes and `*`",
                name
            )));
        }
        let pattern = format!("^({})$", names.join("|").replace('*', ".*"));
        let metadata = Expr::variable("self").field("metadata");
        let tree = Expr::all([
            metadata.clone().has("namespace"),
            metadata.field("namespace").call(Function::Matches, [Expr::literal(&*pattern)]),
        ]);
        Ok(Self { number, condition: Expression::from_tree(pattern, tree) })
    }
}
