//! Descriptions, which are most of the output's bytes.

use std::sync::Arc;

/// Text held as a JSON string literal, so that it is escaped once and copied into many files.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Text(Arc<str>);

impl Text {
    pub(crate) fn new(plain: &str) -> Self {
        Self(quoted(plain).into())
    }

    pub(crate) fn json(&self) -> &str {
        &self.0
    }

    pub(crate) fn plain(&self) -> String {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

/// The text as a JSON string literal.
pub(crate) fn quoted(plain: &str) -> String {
    serde_json::to_string(plain).unwrap_or_default()
}

/// A server appends an enum's values to its description, and the published spec does not.
pub(crate) fn without_enum_values(description: &str) -> &str {
    description.split("\n\nPossible enum values:").next().unwrap_or_default()
}
