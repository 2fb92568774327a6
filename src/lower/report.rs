//! How a failed check shows in a JSON Schema validator: what the schema tests, what the error says, and at which field.

use super::cond::assumptions::Assumptions;
use super::cond::simplify::simplify;
use super::cond::{Cond, Selector};

#[derive(Clone)]
pub(crate) struct Demand {
    pub report: Report,
    /// A field of the object without which nothing is reported.
    pub needs: Option<String>,
    /// Of the demands of one group, only the first that fails is reported.
    pub group: Group,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Group {
    /// The built-in rules about one field, or about the value itself, which one mistake may break several of.
    Field(Option<String>),
    /// A rule that stands alone, with its approximations.
    Rule(String),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Report {
    /// The error is reported where `test` gives `fails_if`.
    Test {
        test: Cond,
        fails_if: bool,
        error: ErrorText,
    },
    Always(ErrorText),
    Given(Cond, Box<Report>),
    Beneath(Vec<(Selector, Report)>),
    /// Only the first of these that has something to report.
    First(Vec<Report>),
}

impl Report {
    pub(super) fn test(valid: &Cond, assumed: &Assumptions, error: ErrorText) -> Self {
        let forms = simplify(valid, assumed);
        let fails_if = forms.is_smaller_when_it_fails();
        Self::Test { test: if fails_if { forms.fails } else { forms.holds }, fails_if, error }
    }
}

/// A path is a list of fields, from the value that is checked.
#[derive(Clone, PartialEq)]
pub(crate) enum ErrorText {
    /// The text follows "value must be".
    Wrong { path: Vec<String>, text: String },
    /// The text follows "missing property".
    Missing(String),
    /// One or the other, by whether the path leads anywhere.
    WrongOrMissing { path: Vec<String>, wrong: String, missing: String },
}
