//! Why a text is no CEL expression, and where.

use std::fmt;

use super::ast::Span;

/// The API server's own limit, in characters.
pub(super) const MAX_LENGTH: usize = 100_000;
/// The API server stops at 250 levels, but does not count every kind of expression.
pub(super) const MAX_DEPTH: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ParseError {
    pub(super) kind: ErrorKind,
    pub(super) span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(super) enum ErrorKind {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("expected `{0}`")]
    ExpectedSymbol(char),
    #[error("`{0}` has no meaning here")]
    StrayCharacter(char),
    #[error("this string is never closed")]
    UnclosedString,
    #[error("this string has an unknown escape")]
    BadEscape,
    #[error("this number is out of range")]
    NumberOutOfRange,
    #[error("`{0}` is a reserved word")]
    ReservedWord(String),
    #[error("longer than the limit of {MAX_LENGTH} characters")]
    TooLong,
    #[error("nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
}

impl ParseError {
    /// Whether the text is past one of our limits, and so may be valid all the same.
    pub(crate) fn is_past_a_limit(&self) -> bool {
        matches!(self.kind, ErrorKind::TooLong | ErrorKind::TooDeep)
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_past_a_limit() {
            true => write!(formatter, "{}", self.kind),
            false => write!(formatter, "not valid CEL at {}: {}", self.span, self.kind),
        }
    }
}
